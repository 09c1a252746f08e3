package dev.bloomcrawl.core.store;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.model.Change;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The crawl's counters as they stand after some commit. Not thread-safe. */
@SuppressWarnings("EnumOrdinal")
public final class Totals {
    /** The store keeps these by name. */
    public enum Count {
        /** URLs that entered the seen set, and so the number of the latest admission. */
        ADMITTED,
        ENQUEUED,
        DEQUEUED,
        /** From here to {@link #DUPLICATES} they are of the present pass. */
        PAGES,
        STATUS_2XX,
        STATUS_3XX,
        STATUS_4XX,
        STATUS_5XX,
        /** Those of the 4xx lines that say to ask again later: 408 and 429. */
        STATUS_LATER,
        RESPONSES,
        ERRORS,
        /** Lines that hold a bot check's page. */
        CHALLENGES,
        /** Lines with {@code duplicate_of}. */
        COPIES,
        /** In a crawl that does not compare pages: samples of them in which most had a text that was seen before. */
        SAMPLES_OF_COPIES,
        /** Pages that look like empty shells or offer more, in a crawl that does not render. */
        SHELLS,
        RENDERED,
        RENDER_ERRORS,
        /** Pages with scripts that sampling left to the server's HTML. */
        NOT_SAMPLED,
        /** Those of them to whose text the browser added when it came back for their links. */
        RENDERED_TOO_LATE,
        NOT_PRESSED,
        NOT_SCROLLED,
        /** Rendered pages in which {@code render.click} matched something, and those in which it did not. */
        CLICK_MATCHES,
        CLICK_MISSES,
        SCREENSHOTS_CUT,
        NOT_KEPT,
        LOST_FIELDS,
        UNREAD_NUMBERS,
        /** Pages that an offline pass could not read again, as their bodies are not saved. */
        NOT_SAVED,
        /** Rendered pages with a request that was refused or failed. */
        PAGES_WITH_MISSES,
        /** Seeds that gave a login in place of their content. */
        LOGINS,
        /** PDFs without text. */
        WITHOUT_TEXT,
        /** URLs whose content is from an earlier pass, as their latest answer was an error or a refusal. */
        STALE,
        /** URLs that differ from the last pass only in what differs on every request. */
        VOLATILE,
        /** 1 in a quick pass. */
        QUICK,
        /** 1 once a sitemap has given a URL a date. */
        HAS_DATES,
        /** URLs that a quick pass left out, as their sitemap's date had not changed; and those that it asked for as samples. */
        TRUSTED,
        SAMPLED,
        /** URLs that failed in an earlier pass, and that this pass does not ask for. */
        EARLIER_FAILURES,
        TRUNCATED,
        RETRIES,
        SITEMAPS,
        SITEMAPS_REFUSED,
        BODY_BYTES,
        /** Links to URLs that were known already. */
        DUPLICATES,
        /** The length of {@code pages.jsonl}; the next two describe its last line. */
        OUTPUT_LENGTH,
        LAST_LINE_LENGTH,
        LAST_LINE_CRC,
        /** Admissions after this number can be replayed. */
        CHECKPOINT_COVERS,
        CHECKPOINT_EPOCH_MILLIS,
        /** The time that all runs took; the next two are for the latest run. */
        CRAWL_MILLIS,
        RUN_MILLIS,
        PAGES_BEFORE_RUN,
        FILTER_BYTES,
        /** The passes before this one. */
        RECRAWLS,
        PAGES_NEW,
        PAGES_CHANGED,
        PAGES_SAME,
        PAGES_GONE,
        /** URLs that a sitemap brought. */
        LISTED,
        /** The latest WARC file, and its length while it is open. */
        WARC_NUMBER,
        WARC_LENGTH,
        /** In a cluster: the links that went to and came from other shards, and the offset of the next to come. */
        LINKS_SENT,
        LINKS_RECEIVED,
        INBOX_OFFSET;

        public static Count of(Change change) {
            return switch (change) {
                case NEW -> PAGES_NEW;
                case CHANGED -> PAGES_CHANGED;
                case SAME -> PAGES_SAME;
                case GONE -> PAGES_GONE;
            };
        }
    }

    /** The store keeps these by name. */
    public enum Gauge {
        FILTER_FILL,
        FILTER_RATE,
        EXPECTED_LOST
    }

    private static final Set<Count> OF_ONE_PASS = EnumSet.range(Count.PAGES, Count.DUPLICATES);
    private static final int COUNTS = Count.values().length;

    /** By ordinal: these change for every page, under the commit log's lock. */
    private final long[] counts = new long[COUNTS];

    final Map<Gauge, Double> gauges = new EnumMap<>(Gauge.class);
    final Map<SkipReason, Long> skipped = new EnumMap<>(SkipReason.class);

    public long get(Count count) {
        return counts[count.ordinal()];
    }

    public double get(Gauge gauge) {
        return gauges.getOrDefault(gauge, 0.0);
    }

    /** Returns how many links a rule kept out. For most rules, a URL counts once for each page that links to it. */
    public long skipped(SkipReason reason) {
        return skipped.getOrDefault(reason, 0L);
    }

    /** Returns the URLs whose latest line has an error, or a status that another try might mend. */
    public long failed() {
        return get(Count.ERRORS) + get(Count.STATUS_5XX) + get(Count.STATUS_LATER) + get(Count.EARLIER_FAILURES);
    }

    /** Returns the URLs that wait or are in flight. */
    public long queued() {
        return get(Count.ENQUEUED) - get(Count.DEQUEUED);
    }

    public void set(Count count, long value) {
        counts[count.ordinal()] = value;
    }

    public void set(Gauge gauge, double value) {
        gauges.put(gauge, value);
    }

    /** Adds to a counter, and returns its new value. */
    public long add(Count count, long more) {
        counts[count.ordinal()] += more;
        return get(count);
    }

    /** Adds all the counters of another. */
    public void addCounts(Totals more) {
        Arrays.setAll(counts, i -> counts[i] + more.counts[i]);
    }

    public void skip(SkipReason reason, long links) {
        skipped.put(reason, skipped(reason) + links);
    }

    void beginPass() {
        OF_ONE_PASS.forEach(count -> set(count, 0));
        Stream.of(Change.values()).forEach(change -> set(Count.of(change), 0));
        Stream.of(Count.CRAWL_MILLIS, Count.RUN_MILLIS, Count.PAGES_BEFORE_RUN).forEach(count -> set(count, 0));
        skipped.keySet().removeIf(reason -> !reason.countsHeldUrls());
        add(Count.RECRAWLS, 1);
    }

    public Totals copy() {
        Totals copy = new Totals();
        System.arraycopy(counts, 0, copy.counts, 0, COUNTS);
        copy.gauges.putAll(gauges);
        copy.skipped.putAll(skipped);
        return copy;
    }

    /** Returns the totals of a crawl from those of its shards, which run side by side. */
    public static Totals sum(Collection<Totals> shards) {
        Totals sum = new Totals();
        for (Totals shard : shards) {
            sum.addCounts(shard);
            shard.skipped.forEach(sum::skip);
            shard.gauges.forEach((gauge, value) ->
                    sum.gauges.merge(gauge, gauge == Gauge.EXPECTED_LOST ? value : value / shards.size(), Double::sum));
        }
        long millis = shards.stream()
                .mapToLong(shard -> shard.get(Count.CRAWL_MILLIS))
                .max()
                .orElse(0);
        sum.set(Count.CRAWL_MILLIS, millis);
        sum.set(Count.RUN_MILLIS, millis);
        sum.set(
                Count.CHECKPOINT_EPOCH_MILLIS,
                shards.stream()
                        .mapToLong(shard -> shard.get(Count.CHECKPOINT_EPOCH_MILLIS))
                        .min()
                        .orElse(0));
        return sum;
    }

    public byte[] pack() {
        return Codec.totalsValue(this);
    }

    public static Totals unpack(byte[] packed) {
        return Codec.readTotals(packed);
    }
}
