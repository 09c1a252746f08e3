package dev.bloomcrawl.feature.copies;

import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.Totals.Count;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns a crawl that does not compare pages when it is mostly fetching the same ones. It looks at few, so it costs next to nothing. Thread-safe. */
public final class CopyAlarm {
    private static final Logger LOG = LoggerFactory.getLogger(CopyAlarm.class);

    /** The first pages of a run are looked at, and then one sample in every so many pages. */
    private static final int FIRST_PAGES = 1000;

    private static final int PERIOD = 10_000;
    private static final int SAMPLE = 250;
    private static final int REMEMBERED = 5000;

    private final CommitLog log;
    private final AtomicLong pages = new AtomicLong();
    private final Set<Long> texts = new HashSet<>();
    private int sampled;
    private int repeats;
    private boolean warned;

    public CopyAlarm(CommitLog log) {
        this.log = log;
    }

    /** Takes a way to hash a page's text, which gives zero for a page that has next to none. */
    public void page(LongSupplier textHash) {
        long number = pages.getAndIncrement();
        long hash = number < FIRST_PAGES || number % PERIOD < SAMPLE ? textHash.getAsLong() : 0;
        if (hash != 0) {
            count(hash);
        }
    }

    private synchronized void count(long hash) {
        repeats += texts.add(hash) ? 0 : 1;
        if (++sampled < SAMPLE) {
            return;
        }
        if (2 * repeats > sampled && !warned) {
            warned = true;
            LOG.warn(
                    "{} of the last {} pages had the same text as an earlier one; stop the crawl, and resume it with --skip-duplicates",
                    repeats,
                    sampled);
            log.append(commit -> commit.totals().add(Count.SAMPLES_OF_COPIES, 1));
        }
        if (texts.size() > REMEMBERED) {
            texts.clear();
        }
        sampled = 0;
        repeats = 0;
    }
}
