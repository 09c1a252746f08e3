package dev.bloomcrawl.engine;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bloomcrawl.store.HeldUrl;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.url.SkipReason;
import dev.bloomcrawl.url.WebUrl;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What comes before the first request: admitting the seeds, and releasing the held URLs that new settings let in. Both
 * can be done twice without harm, and each is noted as done only when it is complete, so a crash just repeats it.
 */
final class Seeding {
    private static final Logger LOG = LoggerFactory.getLogger(Seeding.class);

    private final Rules rules;
    private final Shard shard;
    private final LinkIntake intake;
    private final Committer committer;

    Seeding(Rules rules, Shard shard, LinkIntake intake, Committer committer) {
        this.rules = rules;
        this.shard = shard;
        this.intake = intake;
        this.committer = committer;
    }

    /** Returns false if it was stopped first. */
    boolean run(Path seeds, BooleanSupplier stopped) throws IOException {
        // The file only ever grows, and other modes need other roots.
        String seeded = rules.settings.scope().mode() + " " + Files.size(seeds);
        if (!seeded.equals(shard.log.note(Facts.SEEDED))) {
            try (BufferedReader lines = Files.newBufferedReader(seeds, US_ASCII)) {
                for (String line; (line = lines.readLine()) != null; ) {
                    if (stopped.getAsBoolean()) {
                        return false;
                    }
                    admit(WebUrl.restore(line));
                }
            }
            shard.log.put(Facts.SEEDED, seeded);
        }
        String judged = seeded + " " + rules.signature();
        if (!judged.equals(shard.log.note(Facts.JUDGED))) {
            shard.store.forEachHeld(this::reconsider);
            shard.log.put(Facts.JUDGED, judged);
        }
        committer.commit();
        return true;
    }

    private void admit(WebUrl seed) {
        rules.addSeed(seed);
        SkipReason refusal = intake.offer(QueuedUrl.of(seed, QueuedUrl.Kind.PAGE, 0, null));
        if (refusal != null) {
            LOG.warn("the seed {} is {}", seed, refusal.description());
        }
        commitIfDue();
    }

    private void reconsider(HeldUrl held) {
        boolean stillDisallowed = held.reason() == SkipReason.ROBOTS
                && rules.settings.politeness().robots();
        if (stillDisallowed || rules.refusal(held.entry()) != null) {
            return;
        }
        if (!held.admitted()) {
            shard.admit(held.fingerprint(), held.entry());
        }
        shard.log.append(commit -> {
            commit.release(held);
            if (held.admitted()) {
                shard.enqueue(commit, held.entry());
            }
        });
        commitIfDue();
    }

    private void commitIfDue() {
        if (shard.log.isWorthCommitting()) {
            committer.commit();
        }
    }
}
