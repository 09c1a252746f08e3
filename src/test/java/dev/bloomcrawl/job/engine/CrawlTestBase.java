package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Seeds;
import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.frontier.Clock;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.fetch.Network;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.testing.FakeNetwork;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Site;
import dev.bloomcrawl.testing.Warnings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Whole crawls in this process. Every host name leads to {@link #site}; the seed is http://a.test/ unless one is given. */
@Timeout(value = 200, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class CrawlTestBase {
    protected final Site site = new Site();
    protected final Warnings warnings = new Warnings();
    protected final FakeNetwork fake = new FakeNetwork(site.address());

    @TempDir
    protected Path temp;

    protected Path dir;
    protected Network network = fake;
    protected Disk disk = new Disk();
    protected UnaryOperator<Store> stores = store -> store;
    protected Clock clock = Clock.system();
    protected Duration firstRetryWait = Duration.ofMillis(10);
    protected int originsInMemory = 4096;
    protected long warcBytes = Long.MAX_VALUE;
    protected RecrawlFilter nextPass;
    protected Hooks hooks = Hooks.NONE;
    protected final Map<String, String> variables = new HashMap<>();
    protected CrawlStatus status;

    @BeforeEach
    void chooseDirectory() {
        dir = temp.resolve("crawl");
    }

    @AfterEach
    void closeSite() throws IOException {
        warnings.close();
        site.close();
    }

    /** Takes seeds, and settings as KEY=VALUE. */
    protected Pages crawl(String... words) {
        return run(create(words));
    }

    protected Pages resume(String... words) {
        return run(open(words));
    }

    /** Returns the lines of the new pass. */
    protected Pages recrawl(RecrawlFilter filter, String... words) {
        int earlier = Pages.in(dir).lines().size();
        nextPass = filter;
        List<JsonNode> lines = resume(words).lines();
        return new Pages(lines.subList(earlier, lines.size()));
    }

    /** Takes a URL, or a target on the usual seed's host. */
    protected String why(String url) {
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(dir), variables)) {
            return String.join("\n", UrlExplanation.of(records, url.startsWith("/") ? "http://a.test" + url : url));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    protected Pages run(Crawl crawl) {
        try (crawl) {
            status = crawl.run();
        }
        return Pages.in(dir);
    }

    protected Crawl create(String... words) {
        Configuration configuration = new Configuration(variables)
                .set("politeness.delay=0s")
                .set("threads=8")
                .set("dedup.expected_urls=1000")
                .seeds(List.of("http://a.test/"), null);
        return start(configuration, true, words);
    }

    protected Crawl open(String... words) {
        return start(new Configuration(variables).read(dir.resolve("crawl.yml")).seedsAreAdmitted(), false, words);
    }

    private Crawl start(Configuration configuration, boolean fresh, String... words) {
        List<String> urls =
                Arrays.stream(words).filter(word -> word.startsWith("http")).toList();
        if (!urls.isEmpty()) {
            configuration.seeds(urls, null);
        }
        Arrays.stream(words).filter(word -> !word.startsWith("http")).forEach(configuration::set);
        Environment environment =
                new Environment(disk, stores, network, clock, firstRetryWait, originsInMemory, warcBytes, hooks);
        try (Seeds seeds = Seeds.open(configuration.outputDir(dir).settings(), null)) {
            RecrawlFilter filter = nextPass;
            nextPass = null;
            return fresh
                    ? Crawl.create(configuration, seeds, environment)
                    : filter != null
                            ? Crawl.recrawl(configuration, seeds, filter, environment)
                            : Crawl.resume(configuration, seeds, environment);
        }
    }
}
