package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.pipeline.page.PageCodec.Detail;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The URLs of earlier passes that the present pass has not queued so far. */
record KnownUrls(UrlPolicy policy, Shard shard, Path pages) {
    /** One of them, with its latest line. */
    record Known(WebUrl url, Fingerprint fingerprint, FetchHistory history, PageRecord line) {}

    /** Visits those that are left as of the latest commit, in the order of their latest lines. The step runs before each line. */
    void forEach(Runnable step, Consumer<Known> visitor) {
        try (Stream<PageRecord> lines =
                PageCodec.read(pages, 0, shard.store.totals().get(Count.OUTPUT_LENGTH), Detail.WITHOUT_CONTENT)) {
            lines.takeWhile(line -> line.pass() < policy.pass).forEach(line -> {
                step.run();
                WebUrl url = WebUrl.restore(line.url());
                Fingerprint fingerprint = policy.fingerprint(url, Kind.PAGE);
                FetchHistory last = shard.store.history(fingerprint);
                if (last != null && last.line() == line.offset() && !last.due()) {
                    visitor.accept(new Known(url, fingerprint, last, line));
                }
            });
        }
    }

    /** Queues one, in one commit with some other changes. */
    void queue(Known known, Consumer<Commit> more) {
        PageRecord line = known.line();
        QueuedUrl entry = QueuedUrl.of(known.url(), kindOf(known), line.depth(), line.referrer());
        int rank = shard.rankOf(entry);
        shard.log.append(more.andThen(commit ->
                commit.enqueueAgain(entry.withHint(QueuedUrl.Hint.AGAIN), rank, known.fingerprint(), known.history())));
    }

    void queue(Known known) {
        queue(known, commit -> {});
    }

    boolean isOwn(Known known) {
        return policy.isOwn(QueuedUrl.of(known.url(), Kind.PAGE, known.line().depth(), null));
    }

    /** Counts the gaps of one that the pass leaves out, as they are still gaps of the crawl. */
    static void countGaps(Known known, Totals totals) {
        Set<Gap> gaps = known.history().gaps();
        totals.add(Count.EARLIER_FAILURES, known.line().isFailed() ? 1 : 0);
        gaps.forEach(gap -> totals.add(gap.count, 1));
        // A directory of format version 2 has this gap only in the line.
        totals.add(Count.TRUNCATED, known.line().isTruncated() && !gaps.contains(Gap.TRUNCATED) ? 1 : 0);
    }

    /** Of the embedded URLs that are not the crawl's own, only frames were read as HTML. */
    private Kind kindOf(Known known) {
        if (!known.history().asset()) {
            return Kind.PAGE;
        }
        return known.line().isHtml() && !isOwn(known) ? Kind.FRAME : Kind.ASSET;
    }
}
