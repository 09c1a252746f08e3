package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Seeds;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.bench.UrlKeys;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.Totals.Count;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;

/**
 * {@code scripts/bench admission [URLS]}: new URLs on 1,000 hosts go the way of a page's links, a hundred at a time, in
 * exact mode with the default settings. Commits and checkpoints run; nothing is fetched.
 */
public final class AdmissionBench {
    private AdmissionBench() {}

    public static void main(String[] args) throws Exception {
        long urls = args.length > 0 ? Long.parseLong(args[0]) : 100_000_000;
        Path directory = Files.createTempDirectory("bench");
        Configuration configuration = new Configuration(Map.of())
                .set("scope.mode=any")
                .seeds(List.of("http://127.0.0.1/"), null)
                .outputDir(directory);
        try {
            long admitted = admit(configuration, urls);
            // An open store deletes files as it compacts them, so it is measured once it is closed.
            System.out.printf(
                    Locale.ROOT,
                    "%d admitted besides the seed, %.1f bytes each on disk%n",
                    admitted,
                    (double) FileUtils.sizeOfDirectory(directory.toFile()) / urls);
        } finally {
            PathUtils.deleteDirectory(directory);
        }
    }

    private static long admit(Configuration configuration, long urls) throws Exception {
        try (Seeds seeds = Seeds.open(configuration.settings(), null);
                Crawl crawl = Crawl.create(configuration, seeds, Environment.real(Hooks.NONE))) {
            LocalRun run = crawl.run;
            ThreadDriver checkpointer =
                    new ThreadDriver(run.engine, 0, configuration.settings().checkpointInterval());
            run.begin();
            CompletableFuture<Void> offering = CompletableFuture.runAsync(() -> offer(run, urls));
            while (!offering.isDone()) {
                checkpointer.betweenCommits(false);
                run.engine.committer.commit();
            }
            offering.join();
            run.stop();
            run.toEnd(checkpointer);
            return crawl.totals().get(Count.ADMITTED) - 1;
        }
    }

    private static void offer(LocalRun run, long urls) {
        UrlKeys keys = new UrlKeys();
        long start = System.nanoTime();
        for (long done = 0; done < urls; ) {
            LinkIntake.Links links = run.engine.intake.linksOf(WebUrl.parse(keys.text(done)), Kind.PAGE, 1);
            for (int i = 0; i < 100; i++) {
                links.accept(WebUrl.parse(keys.text(done++)));
            }
            links.flush();
            if (done % (urls / 10) < 100) {
                System.out.printf(
                        Locale.ROOT, "to %d: %.0f a second%n", done, urls / 10.0 * 1e9 / (System.nanoTime() - start));
                start = System.nanoTime();
            }
        }
    }
}
