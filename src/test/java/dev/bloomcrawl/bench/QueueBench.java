package dev.bloomcrawl.bench;

import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.file.PathUtils;

/** {@code scripts/bench queue [URLS]}: memory with a long queue and a 128 MB heap, and how soon it resumes. */
public final class QueueBench {
    private QueueBench() {}

    public static void main(String[] args) throws Exception {
        int urls = args.length > 0 ? Integer.parseInt(args[0]) : 3_000_000;
        Path home = Files.createTempDirectory("bench");
        String crawl = home.resolve("crawl").toString();
        try (GeneratedSite site = new GeneratedSite(urls, 100, 0)) {
            Path seeds = home.resolve("seeds.txt");
            try (Writer out = Files.newBufferedWriter(seeds)) {
                for (int i = 0; i < urls; i++) {
                    out.write(site.url(i) + "\n");
                }
            }
            Launch first = Launch.of(
                    "-Xmx128m",
                    List.of("crawl", "-s", seeds.toString(), "-o", crawl, "--delay=0s", "--max-pages=20000"));
            site.takeFirstRequestTime();
            Launch second = Launch.of("-Xmx128m", List.of("resume", crawl, "--max-pages=21000"));
            System.out.printf(
                    Locale.ROOT,
                    "%d URLs queued and 20000 fetched: %s; resumed to its first request in %.2f s%n",
                    urls,
                    first,
                    (site.takeFirstRequestTime() - second.startedAt()) / 1e9);
        } finally {
            PathUtils.deleteDirectory(home);
        }
    }
}
