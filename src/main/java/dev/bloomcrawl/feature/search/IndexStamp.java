package dev.bloomcrawl.feature.search;

import static java.util.stream.Collectors.joining;

import dev.bloomcrawl.output.inspect.CrawlRecords;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says what an index holds. It is saved with each of its commits.
 *
 * @param length of the {@code pages.jsonl} that it has taken in, or -1 if an update was cut short
 * @param settings a hash of the saved settings, whose scope decides which pages count
 * @param queued the URLs that the crawl still had to ask for
 * @param withoutText the pages that cannot be searched, as the crawl kept no text of them
 * @param restsUntil while a crawl runs, the index is left as it is until then, so that a large one is not updated for every query
 */
record IndexStamp(long length, long settings, long queued, long pages, long withoutText, Instant restsUntil) {
    static final IndexStamp UNFINISHED = new IndexStamp(-1, 0, 0, 0, 0, Instant.EPOCH);

    /** An index of any other version is made again. Raise it whenever pages are cut or analysed otherwise. */
    private static final String KEY = "bloomcrawl index 1";

    /** Returns null if the commit is of another version. */
    static @Nullable IndexStamp of(Map<String, String> commitData) {
        String saved = commitData.get(KEY);
        if (saved == null) {
            return null;
        }
        long[] numbers =
                Stream.of(saved.split(" ", -1)).mapToLong(Long::parseLong).toArray();
        return new IndexStamp(
                numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], Instant.ofEpochMilli(numbers[5]));
    }

    /** Returns the stamp of an update that is about to begin. */
    static IndexStamp of(CrawlRecords records, long settings) {
        return new IndexStamp(
                records.length(), settings, records.status().totals().queued(), 0, 0, Instant.EPOCH);
    }

    IndexStamp after(long indexed, long lackingText, Instant nextUpdate) {
        return new IndexStamp(length, settings, queued, indexed, lackingText, nextUpdate);
    }

    Set<Map.Entry<String, String>> save() {
        String numbers = LongStream.of(length, settings, queued, pages, withoutText, restsUntil.toEpochMilli())
                .mapToObj(String::valueOf)
                .collect(joining(" "));
        return Map.of(KEY, numbers).entrySet();
    }
}
