package dev.bloomcrawl.feature.search;

import dev.bloomcrawl.Crawler;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.RocksStore;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageCodec;
import dev.bloomcrawl.pipeline.page.PageRecord;
import dev.bloomcrawl.testing.Prose;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** Writes the lines of a large crawl, with no request, and times its first search and a later one. Takes the number of pages. */
public final class SearchBench {
    private SearchBench() {}

    public static void main(String[] args) throws IOException {
        int pages = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        try (ScratchFolder scratch = new ScratchFolder()) {
            CrawlDirectory crawl = new CrawlDirectory(scratch.folder.resolve("crawl"));
            Crawler.builder()
                    .seeds("http://127.0.0.1/")
                    .directory(crawl.root())
                    .markdown()
                    .build()
                    .close();
            writeLines(crawl, pages);
            for (String which : List.of("first", "later")) {
                long start = System.nanoTime();
                try (Search search = new Search(List.of(crawl), done -> {})) {
                    String best = search.find("item" + pages / 2 + " " + Prose.of(0, 2), 10)
                            .hits()
                            .get(0)
                            .url();
                    System.out.printf(
                            "%s search: %.1f s, best hit %s%n", which, (System.nanoTime() - start) / 1e9, best);
                }
            }
            System.out.printf(
                    "%,d pages in a heap of %d MB; the index takes %s%n",
                    pages,
                    Runtime.getRuntime().maxMemory() >> 20,
                    Figures.bytes(PathUtils.sizeOfDirectory(crawl.searchIndex())));
        }
    }

    /** Each page has two sections of a hundred words, and one word that no other has. */
    private static void writeLines(CrawlDirectory crawl, int pages) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(crawl.pages()))) {
            for (int n = 0; n < pages; n++) {
                out.write(PageCodec.toLine(PageRecord.NONE
                        .with(Field.URL, "http://127.0.0.1/p" + n)
                        .with(Field.STATUS, 200)
                        .with(Field.FETCHED_AT, Instant.EPOCH.toString())
                        .with(Field.TITLE, Prose.of("title" + n, 4))
                        .with(
                                Field.MARKDOWN,
                                "# item%d\n\n%s\n\n## More\n\n%s\n"
                                        .formatted(n, Prose.of(n, 100), Prose.of(-n, 100)))));
            }
        }
        try (Store store = new RocksStore(crawl.database(), RocksStore.Access.WRITE)) {
            Commit commit = new Commit(store.totals());
            commit.totals().set(Count.OUTPUT_LENGTH, Files.size(crawl.pages()));
            store.write(commit);
        }
    }
}
