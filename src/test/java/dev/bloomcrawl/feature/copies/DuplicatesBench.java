package dev.bloomcrawl.feature.copies;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Seeds;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.feature.content.MainText;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.Engines;
import dev.bloomcrawl.job.engine.Environment;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.ShardEngine;
import dev.bloomcrawl.testing.Prose;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;

/**
 * {@code scripts/bench duplicates [PAGES]}: pages of 200 words, of which one in ten is a copy, are looked up and filed in
 * a real store. Commits run; nothing is fetched.
 */
public final class DuplicatesBench {
    private static final int STEP = 100_000;

    private DuplicatesBench() {}

    public static void main(String[] args) throws Exception {
        int pages = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        Path directory = Files.createTempDirectory("bench");
        Configuration configuration = new Configuration(Map.of())
                .seeds(List.of("http://127.0.0.1/"), null)
                .outputDir(directory);
        try {
            file(configuration, pages);
            // An open store deletes files as it compacts them, so it is measured once it is closed.
            System.out.printf(
                    Locale.ROOT, "%d bytes a page on disk%n", FileUtils.sizeOfDirectory(directory.toFile()) / pages);
        } finally {
            PathUtils.deleteDirectory(directory);
        }
    }

    private static void file(Configuration configuration, int pages) throws Exception {
        try (Seeds seeds = Seeds.open(configuration.settings(), null);
                Crawl crawl = Crawl.create(configuration, seeds, Environment.real(Hooks.NONE))) {
            ShardEngine engine = Engines.of(crawl);
            Duplicates duplicates = new Duplicates(engine.shard.log, 1);
            SplittableRandom random = new SplittableRandom(1);
            long nanos = 0;
            int copies = 0;
            for (int n = 1; n <= pages; n++) {
                String text = Prose.of(n % 10 == 0 ? 10 * random.nextInt(n / 10) + 1 : n, 200);
                QueuedUrl entry = QueuedUrl.of(WebUrl.parse("http://127.0.0.1/" + n), Kind.PAGE, 1, null);
                PagePrint print = PagePrint.of(entry.url(), "Page", MainText.ofDocument(text, 0));
                long start = System.nanoTime();
                copies += duplicates.add(entry.url(), print, new Indexing("", "", false)) == null ? 0 : 1;
                nanos += System.nanoTime() - start;
                if (n % 1000 == 0) {
                    engine.committer.commit();
                }
                if (n % STEP == 0) {
                    System.out.printf(
                            Locale.ROOT, "to %d: %.1f µs a look-up, %d copies%n", n, nanos / 1e3 / STEP, copies);
                    nanos = 0;
                }
            }
        }
    }
}
