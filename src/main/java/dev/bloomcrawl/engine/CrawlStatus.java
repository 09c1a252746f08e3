package dev.bloomcrawl.engine;

import dev.bloomcrawl.settings.Settings.DedupMode;
import dev.bloomcrawl.store.Note.Topic;
import dev.bloomcrawl.store.Store;
import dev.bloomcrawl.store.StoreException;
import dev.bloomcrawl.store.Totals;
import dev.bloomcrawl.store.Totals.Count;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A crawl as of its latest commit.
 *
 * @param ending null while it runs, and after a crash or failure
 * @param parkedCauses the first few parked origins, each with its cause
 */
public record CrawlStatus(
        boolean running,
        @Nullable Ending ending,
        DedupMode mode,
        Totals totals,
        long parked,
        Map<String, String> parkedCauses,
        @Nullable String lastProblem) {

    public static final int PARKED_SHOWN = 20;

    /** Reads a directory without changing it, even while another process crawls into it. */
    public static CrawlStatus read(CrawlDirectory directory) {
        try (Store store = directory.readStore()) {
            return of(store, WriterLock.isHeld(directory));
        } catch (IOException | StoreException e) {
            throw Failures.explained(e, directory.root());
        }
    }

    /** Returns the pages a second of the latest run. */
    public double rate() {
        long pages = totals.get(Count.PAGES) - totals.get(Count.PAGES_BEFORE_RUN);
        return pages * 1000.0 / Math.max(1, totals.get(Count.RUN_MILLIS));
    }

    public static CrawlStatus of(Store store, boolean running) {
        long[] parked = new long[1];
        Map<String, String> causes = new LinkedHashMap<>();
        store.forEachNote(Topic.PARKED, (origin, cause) -> {
            if (parked[0]++ < PARKED_SHOWN) {
                causes.put(origin, cause);
            }
        });
        String ending = store.note(Facts.ENDING);
        return new CrawlStatus(
                running,
                ending == null || ending.isEmpty() ? null : Ending.valueOf(ending),
                DedupMode.valueOf(Objects.requireNonNullElse(store.note(Facts.DEDUP_MODE), DedupMode.EXACT.name())),
                store.totals(),
                parked[0],
                causes,
                store.note(Facts.LAST_PROBLEM));
    }
}
