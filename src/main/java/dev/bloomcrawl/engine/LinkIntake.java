package dev.bloomcrawl.engine;

import dev.bloomcrawl.filter.KeyBatch;
import dev.bloomcrawl.frontier.RecentFingerprints;
import dev.bloomcrawl.store.HeldUrl;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.QueuedUrl.Kind;
import dev.bloomcrawl.store.Totals;
import dev.bloomcrawl.url.Fingerprint;
import dev.bloomcrawl.url.SkipReason;
import dev.bloomcrawl.url.WebUrl;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The way from a link that was found to the shard that admits it: the filter first, then the rules. Thread-safe. */
final class LinkIntake {
    private static final int BATCH = 64;

    private final Rules rules;
    private final Shard shard;

    /** Spares the store a write each time that a page links to a URL that is held already. */
    private final RecentFingerprints held = new RecentFingerprints(1 << 14);

    LinkIntake(Rules rules, Shard shard) {
        this.rules = rules;
        this.shard = shard;
    }

    /** Starts on the links of one document. */
    Links linksOf(WebUrl referrer, Kind kind, int depth) {
        return new Links(referrer.toString(), kind, depth);
    }

    /** Offers a single URL, and returns the rule that kept it out, if one did. */
    @Nullable
    SkipReason offer(QueuedUrl entry) {
        Fingerprint fingerprint = rules.fingerprint(entry.url(), entry.kind());
        SkipReason refusal = rules.refusal(entry);
        if (refusal == null) {
            shard.admit(fingerprint, entry);
        } else if (!shard.seen.contains(fingerprint)) {
            hold(fingerprint, entry, refusal);
            shard.log.append(commit -> commit.totals().skip(refusal, 1));
        }
        return refusal;
    }

    private void hold(Fingerprint fingerprint, QueuedUrl entry, SkipReason refusal) {
        if (isWorthHolding(entry, refusal) && !held.contains(fingerprint)) {
            shard.log.append(commit -> commit.hold(new HeldUrl(refusal, fingerprint, false, entry)));
            // Only now: another page that skips the write must be committed after it.
            held.add(fingerprint);
        }
    }

    /** The rest of the web is not kept, but a seed, or where it redirects to, is. */
    private static boolean isWorthHolding(QueuedUrl entry, SkipReason refusal) {
        return refusal == SkipReason.DEPTH || (entry.depth() == 0 && refusal != SkipReason.TOO_LONG);
    }

    /** The links of one document, offered in batches by one thread. All are in the log once {@link #flush} returns. */
    final class Links implements Consumer<WebUrl> {
        private final String referrer;
        private final Kind kind;
        private final int depth;
        private final KeyBatch keys = new KeyBatch(BATCH);
        private final WebUrl[] urls = new WebUrl[BATCH];
        private final Fingerprint[] fingerprints = new Fingerprint[BATCH];
        private final Map<SkipReason, Integer> skipped = new EnumMap<>(SkipReason.class);
        private int duplicates;

        private Links(String referrer, Kind kind, int depth) {
            this.referrer = referrer;
            this.kind = kind;
            this.depth = depth;
        }

        @Override
        public void accept(WebUrl url) {
            Fingerprint fingerprint = rules.fingerprint(url, kind);
            urls[keys.size()] = url;
            fingerprints[keys.size()] = fingerprint;
            keys.addHash(fingerprint.high(), fingerprint.low());
            if (keys.isFull()) {
                flush();
                shard.log.awaitRoom();
            }
        }

        void flush() {
            shard.seen.screen(keys);
            for (int i = 0; i < keys.size(); i++) {
                if (keys.answer(i) && shard.seen.confirm(fingerprints[i])) {
                    duplicates++;
                    continue;
                }
                QueuedUrl entry = QueuedUrl.of(urls[i], kind, depth, referrer);
                SkipReason refusal = rules.refusal(entry);
                if (refusal != null) {
                    hold(fingerprints[i], entry, refusal);
                    skipped.merge(refusal, 1, Integer::sum);
                } else if (!shard.admit(fingerprints[i], entry)) {
                    duplicates++;
                }
            }
            keys.clear();
        }

        /** Counts what was not admitted. This goes with the document's own end, so that it is counted once. */
        void addTo(Totals totals) {
            totals.add(Totals.Count.DUPLICATES, duplicates);
            skipped.forEach(totals::skip);
        }
    }
}
