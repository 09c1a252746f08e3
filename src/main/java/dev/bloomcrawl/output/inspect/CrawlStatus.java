package dev.bloomcrawl.output.inspect;

import dev.bloomcrawl.base.config.Settings.DedupMode;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.crawldir.ErrorMessages;
import dev.bloomcrawl.core.crawldir.WriterLock;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.FieldTally;
import dev.bloomcrawl.core.store.HeldFamily;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.StoreException;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.core.store.UnreadSitemap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The counters and troubles of a crawl at its latest commit.
 *
 * @param stopReason null while it runs, and after a crash or failure
 * @param parked the origins that get no more requests in this run
 * @param down the origins that are being waited for
 * @param slowed the origins with a long Crawl-delay
 * @param learned the rules that copies have taught, by what each is about
 * @param heldFamilies the families of URLs that bring no new page, the largest first
 * @param fields those of {@code output.extract} that lack values
 * @param distrusted the origins whose sitemaps the present quick pass does not trust
 */
public record CrawlStatus(
        boolean running,
        @Nullable StopReason stopReason,
        DedupMode mode,
        Totals totals,
        Sample parked,
        Sample down,
        Sample slowed,
        Sample unreadSitemaps,
        Sample learned,
        Sample heldFamilies,
        Sample fields,
        Sample distrusted,
        @Nullable String lastProblem) {
    /**
     * The origins or URLs that have one kind of trouble.
     *
     * @param causes the first few, each with its cause
     */
    public record Sample(long count, Map<String, String> causes) {
        public static final int SHOWN = 20;
        public static final Sample NONE = new Sample(0, Map.of());

        public Sample plus(Sample other) {
            Map<String, String> both = new LinkedHashMap<>(causes);
            other.causes.entrySet().stream()
                    .limit(SHOWN - causes.size())
                    .forEach(each -> both.put(each.getKey(), each.getValue()));
            return new Sample(count + other.count, both);
        }

        private static Sample ofHeldFamilies(Store store) {
            long[] count = new long[1];
            List<Map.Entry<String, HeldFamily>> largest = new ArrayList<>();
            store.forEachMetadata(Topic.HELD_FAMILY, (name, note) -> {
                if (!note.isEmpty()) {
                    count[0]++;
                    largest.add(Map.entry(name, HeldFamily.parse(note)));
                    largest.sort(
                            Comparator.comparingLong(each -> -each.getValue().urls()));
                    largest.subList(Math.min(SHOWN, largest.size()), largest.size())
                            .clear();
                }
            });
            Map<String, String> causes = new LinkedHashMap<>();
            largest.forEach(each -> causes.put(
                    each.getKey(),
                    Figures.count(each.getValue().urls(), "URL") + "; "
                            + each.getValue().words()));
            return new Sample(count[0], causes);
        }

        private static Sample of(Store store, Topic topic, UnaryOperator<String> causeOf) {
            long[] count = new long[1];
            Map<String, String> causes = new LinkedHashMap<>();
            store.forEachMetadata(topic, (name, note) -> {
                String cause = note.isEmpty() ? "" : causeOf.apply(note);
                if (!cause.isEmpty() && count[0]++ < SHOWN) {
                    causes.put(name, cause);
                }
            });
            return new Sample(count[0], causes);
        }
    }

    /** Reads a directory without changing it, even while another process crawls into it. */
    public static CrawlStatus read(CrawlDirectory directory) {
        try (Store store = directory.readStore()) {
            return of(store, WriterLock.isTaken(directory));
        } catch (IOException | StoreException e) {
            throw ErrorMessages.explained(e, directory.root());
        }
    }

    /** Returns whether its first pass has nothing left that it can ask for, and got only errors, redirects and refusals. */
    public boolean endedWithoutAPage() {
        long answers = totals.get(Count.PAGES) - totals.get(Count.STATUS_3XX) - totals.get(Count.ERRORS);
        return (stopReason == StopReason.FINISHED || (stopReason == StopReason.HOSTS_BLOCKED && parked.count() > 0))
                && totals.get(Count.RECRAWLS) == 0
                // A bot check's page may come with any status.
                && (totals.get(Count.STATUS_2XX) == 0 || totals.get(Count.CHALLENGES) >= answers);
    }

    /** Returns the pages a second of the latest run. */
    public double rate() {
        long pages = totals.get(Count.PAGES) - totals.get(Count.PAGES_BEFORE_RUN);
        return pages * 1000.0 / Math.max(1, totals.get(Count.RUN_MILLIS));
    }

    public static CrawlStatus of(Store store, boolean running) {
        String stopReason = store.metadata(CrawlMetadata.ENDING);
        return new CrawlStatus(
                running,
                stopReason == null || stopReason.isEmpty() ? null : StopReason.valueOf(stopReason),
                DedupMode.valueOf(
                        Objects.requireNonNullElse(store.metadata(CrawlMetadata.DEDUP_MODE), DedupMode.EXACT.name())),
                store.totals(),
                Sample.of(store, Topic.PARKED, cause -> cause),
                Sample.of(store, Topic.DOWN, cause -> cause),
                Sample.of(store, Topic.CRAWL_DELAY, cause -> cause),
                Sample.of(
                        store,
                        Topic.UNREAD_SITEMAP,
                        note -> Objects.requireNonNull(UnreadSitemap.parse(note))
                                .cause()),
                Sample.of(store, Topic.LEARNED, words -> words),
                Sample.ofHeldFamilies(store),
                Sample.of(store, Topic.FIELD, note -> FieldTally.parse(note).problem()),
                Sample.of(store, Topic.DISTRUSTED, cause -> cause),
                store.metadata(CrawlMetadata.LAST_PROBLEM));
    }
}
