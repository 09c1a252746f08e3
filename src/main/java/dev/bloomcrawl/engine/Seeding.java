package dev.bloomcrawl.engine;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bloomcrawl.output.PageLine;
import dev.bloomcrawl.store.HeldUrl;
import dev.bloomcrawl.store.Note.Topic;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.QueuedUrl.Kind;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.store.Visit;
import dev.bloomcrawl.url.Fingerprint;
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
 * What comes before the first request: admitting the seeds, queueing the known URLs of a new pass, and releasing the held URLs that new settings let in. Each
 * can be done twice without harm, and is noted as done only when it is complete, so a crash just repeats it.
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
    boolean run(CrawlDirectory directory, BooleanSupplier stopped) throws IOException {
        Path seeds = directory.seeds();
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
            shard.store.forEachNote(Topic.ADDED_SEED, (url, nothing) -> admit(WebUrl.restore(url)));
            shard.log.put(Facts.SEEDED, seeded);
        }
        String selection = shard.log.note(Facts.SELECTION);
        if (selection != null && !selection.isEmpty()) {
            select(Selection.parse(selection), directory.pages());
        }
        String judged = seeded + " " + rules.signature();
        if (!judged.equals(shard.log.note(Facts.JUDGED))) {
            shard.store.forEachHeld(held -> reconsider(held, false));
            shard.log.put(Facts.JUDGED, judged);
        }
        committer.commit();
        return true;
    }

    /** Admits a seed that is not in the file. */
    void add(WebUrl seed) {
        shard.log.put(Topic.ADDED_SEED.of(seed.toString()), "");
        admit(seed);
    }

    private void admit(WebUrl seed) {
        rules.addSeed(seed);
        SkipReason refusal = intake.offer(QueuedUrl.of(seed, QueuedUrl.Kind.PAGE, 0, null));
        if (refusal != null) {
            LOG.warn("the seed {} is {}", seed, refusal.description());
        }
        commitIfDue();
    }

    private void select(Selection selection, Path pages) throws IOException {
        PageLine.forEach(pages, 0, shard.store.totals().get(Count.OUTPUT_LENGTH), line -> {
            WebUrl url = WebUrl.restore(line.url());
            Fingerprint fingerprint = rules.fingerprint(url, Kind.PAGE);
            Visit last = selection.includes(line) ? shard.store.visit(fingerprint) : null;
            if (last != null && last.line() == line.offset() && !last.due()) {
                QueuedUrl entry =
                        QueuedUrl.of(url, last.asset() ? Kind.ASSET : Kind.PAGE, line.depth(), line.referrer());
                shard.log.append(commit -> commit.enqueueAgain(entry, shard.levelOf(entry), fingerprint, last));
                commitIfDue();
            }
        });
        shard.store.forEachHeld(held -> reconsider(held, true));
        shard.store.forEachNote(Topic.SEED_SITEMAP, (url, nothing) -> {
            intake.offer(QueuedUrl.of(WebUrl.restore(url), Kind.SITEMAP, 0, null));
            commitIfDue();
        });
        shard.log.put(Facts.SELECTION, "");
        committer.commit();
    }

    private void reconsider(HeldUrl held, boolean robotsMayHaveChanged) {
        boolean stillDisallowed = !robotsMayHaveChanged
                && held.reason() == SkipReason.ROBOTS
                && rules.settings.politeness().robots();
        if (stillDisallowed || (held.admitted() ? rules.refusal(held.entry()) : intake.refusal(held.entry())) != null) {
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
