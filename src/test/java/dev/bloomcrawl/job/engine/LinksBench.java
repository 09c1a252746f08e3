package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Seeds;
import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.commons.io.file.PathUtils;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * {@code scripts/bench links [JMH_FLAG...]}: the time from a page's bytes to its admitted links, with their commits to a real
 * store. A page has 20 KB and 60 links, of which a few are new.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 5, time = 2)
@Fork(1)
public class LinksBench {
    private static final int PAGES = 1000;
    private static final int LINKS = 60;
    private static final String NEW_LINK = "<li><a href=\"/new/000000000000\">New</a></li>\n";
    private static final String TEXT =
            "<div class=\"row\"><h3>Harbour log</h3><p>Each <em>boat</em> that leaves is written down with its"
                    + " <span class=\"n\">cargo</span>, its crew and the wind at that hour, and again when it has come back in.</p></div>\n";

    @Param({"0", "1", "8"})
    public int newLinks;

    private final byte[][] pages = new byte[PAGES][];
    private final WebUrl url = WebUrl.parse("http://127.0.0.1/docs/guide/page.html");
    private Path directory;
    private Crawl crawl;
    private long serial;

    @Setup
    public void open() throws IOException {
        Random random = new Random(1);
        Arrays.setAll(
                pages,
                page -> (NEW_LINK.repeat(newLinks)
                                + random.ints(LINKS - newLinks, 0, 10_000)
                                        .mapToObj(to -> "<li><a href=\"" + (to % 2 == 0 ? "../api/" : "/p/") + to
                                                + ".html#top\">Page " + to + "</a></li>\n")
                                        .collect(Collectors.joining())
                                + TEXT.repeat(17_000 / TEXT.length()))
                        .getBytes(StandardCharsets.US_ASCII));
        directory = Files.createTempDirectory("bench");
        Configuration configuration =
                new Configuration(Map.of()).seeds(List.of(url.toString()), null).outputDir(directory);
        try (Seeds seeds = Seeds.open(configuration.settings(), null)) {
            crawl = Crawl.create(configuration, seeds, Environment.real(Hooks.NONE));
        }
        crawl.run.begin();
    }

    @Benchmark
    public boolean page() {
        byte[] bytes = pages[(int) (serial % PAGES)];
        for (int link = 0; link < newLinks; link++) {
            long number = serial * LINKS + link;
            for (int at = link * NEW_LINK.length() + NEW_LINK.lastIndexOf('0'); number > 0; at--, number /= 10) {
                bytes[at] = (byte) ('0' + number % 10);
            }
        }
        serial++;
        ShardEngine engine = crawl.run.engine;
        HtmlPage html = HtmlPage.read(
                ByteBuffer.wrap(bytes),
                ContentKind.HTML,
                "text/html; charset=utf-8",
                url,
                HtmlPage.Options.of("bench"),
                PageMemory.apart(1 << 30));
        LinkIntake.Links links = engine.intake.linksOf(url, Kind.PAGE, 1);
        boolean whole = html.forEachLinkUnless(links::countIfKnown, (link, reference) -> links.accept(link));
        links.flush();
        if (serial % (CommitLog.MAX_BACKLOG / 2) == 0) {
            engine.committer.commit();
        }
        return whole;
    }

    @TearDown
    public void close() throws IOException {
        crawl.close();
        PathUtils.deleteDirectory(directory);
    }
}
