package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.HeldUrl;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;

/** Keeps the count of the URLs that only nofollow pages link to. A URL leaves it when it is admitted after all. */
public final class NofollowHolds {
    private NofollowHolds() {}

    /** Holds a URL that was not seen, unless it is held already or has just been admitted. */
    public static void hold(CommitLog log, Fingerprint fingerprint, QueuedUrl entry) {
        log.append(commit -> {
            if (!isHeld(log, fingerprint) && !log.isPending(fingerprint)) {
                commit.hold(new HeldUrl(SkipReason.NOFOLLOW, fingerprint, false, entry));
                commit.put(Topic.NOFOLLOW.of(fingerprint.hex()), "held");
                commit.totals().skip(SkipReason.NOFOLLOW, 1);
            }
        });
    }

    /** For the commit that admits a URL. */
    static void admitted(CommitLog log, Commit commit, Fingerprint fingerprint) {
        if (commit.totals().skipped(SkipReason.NOFOLLOW) > 0 && isHeld(log, fingerprint)) {
            commit.put(Topic.NOFOLLOW.of(fingerprint.hex()), "");
            commit.totals().skip(SkipReason.NOFOLLOW, -1);
        }
    }

    private static boolean isHeld(CommitLog log, Fingerprint fingerprint) {
        String note = log.metadata(Topic.NOFOLLOW.of(fingerprint.hex()));
        return note != null && !note.isEmpty();
    }
}
