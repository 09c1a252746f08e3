package dev.bloomcrawl.output.inspect;

import static java.util.Objects.requireNonNullElse;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.pipeline.page.PageCodec.Detail;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Remembers each state in which a pass was over, so that the site can be shown as it stood then. A state is a length of {@code
 * pages.jsonl} and the scope that was in force, since a narrower scope takes pages out of the exports.
 */
public final class PassEnds {
    private PassEnds() {}

    /** Returns false if the last pass was stopped or killed. One that ended at a limit is over. */
    public static boolean isPassOver(Store store) {
        return isPassOver(store, CrawlStatus.of(store, false));
    }

    static boolean isPassOver(Store store, CrawlStatus last) {
        Predicate<MetadataKey> isDone =
                key -> requireNonNullElse(store.metadata(key), "").isEmpty();
        return isDone.test(CrawlMetadata.SELECTION)
                && ((last.totals().queued() == 0 && isDone.test(CrawlMetadata.QUICK))
                        || (last.stopReason() != null && last.stopReason() != StopReason.STOPPED));
    }

    /** Saves the present state if the pass is over. Call it before a run changes the crawl or its saved settings. */
    public static void save(CrawlDirectory directory, Store store) {
        if (isPassOver(store)) {
            Totals totals = store.totals();
            String scope = directory.savedSettings(Map.of()).scopeAssignments();
            Commit commit = new Commit(totals);
            commit.put(
                    Topic.PASS_END.of((totals.get(Count.RECRAWLS) + 1) + " " + totals.get(Count.OUTPUT_LENGTH) + " "
                            + Hashes.of(scope)),
                    scope);
            store.write(commit);
        }
    }

    /** Returns the crawl as of each end of a pass. They share the given records' store, and are not to be closed. */
    public static List<CrawlRecords> of(CrawlRecords records, long pass) {
        List<CrawlRecords> ends = new ArrayList<>();
        records.store.forEachMetadata(Topic.PASS_END, (name, scope) -> {
            String[] numbers = name.split(" ", -1);
            if (Long.parseLong(numbers[0]) == pass) {
                Configuration then = new Configuration(System.getenv());
                scope.lines().forEach(then::set);
                ends.add(records.asOf(Long.parseLong(numbers[1]), then.settings()));
            }
        });
        if (pass == records.policy.pass) {
            ends.add(records);
        } else if (ends.isEmpty()) {
            // It ended under format version 1 or 2, which saved no ends.
            try (Stream<PageRecord> lines = records.lines(Detail.WITHOUT_CONTENT)) {
                ends.add(lines.filter(line -> line.pass() > pass)
                        .findFirst()
                        .map(next -> records.asOf(next.offset(), records.settings()))
                        .orElse(records));
            }
        }
        return ends;
    }
}
