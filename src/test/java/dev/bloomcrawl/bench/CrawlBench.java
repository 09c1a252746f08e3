package dev.bloomcrawl.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;

/** {@code scripts/bench crawl [PAGES [HOSTS [LATENCY_MS [FLAG...]]]]}: a whole crawl of a generated site. */
public final class CrawlBench {
    private CrawlBench() {}

    public static void main(String[] args) throws Exception {
        int pages = args.length > 0 ? Integer.parseInt(args[0]) : 100_000;
        int hosts = args.length > 1 ? Integer.parseInt(args[1]) : 100;
        int latency = args.length > 2 ? Integer.parseInt(args[2]) : 0;
        Path directory = Files.createTempDirectory("bench");
        try (GeneratedSite site = new GeneratedSite(pages, hosts, latency)) {
            List<String> words = new ArrayList<>(
                    List.of("crawl", "-o", directory.toString(), "--delay=0s", "--set=politeness.per_host=4"));
            Arrays.stream(args).skip(3).forEach(words::add);
            IntStream.range(0, hosts).mapToObj(site::url).forEach(words::add);
            Launch launch = Launch.of("", words);
            if (site.served() != pages) {
                throw new IllegalStateException(site.served() + " requests for " + pages + " pages");
            }
            System.out.printf(
                    Locale.ROOT,
                    "%d pages: %s, %.0f pages/s (second tenth %.0f, last %.0f), %d bytes a page on disk%n",
                    pages,
                    launch,
                    pages / launch.seconds(),
                    site.rateOfTenth(2),
                    site.rateOfTenth(10),
                    PathUtils.sizeOfDirectory(directory) / pages);
        } finally {
            PathUtils.deleteDirectory(directory);
        }
    }
}
