package dev.bloomcrawl;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.OpenCrawl;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.model.Link;
import dev.bloomcrawl.model.PageHandler;
import dev.bloomcrawl.model.Statistics;
import dev.bloomcrawl.model.StoredPage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A crawl that a program runs. It keeps the same directory as the command line does, with the same guarantee.
 *
 * <pre>{@code
 * try (Crawler crawler = Crawler.builder()
 *         .seeds("https://example.org/")
 *         .onPage(page -> System.out.println(page.document().title()))
 *         .build()) {
 *     crawler.run();
 * }
 * }</pre>
 *
 * <p>Any thread may call any method, and so may a callback. No shutdown hook is installed, and none is needed: however
 * the process ends, {@link Builder#resume} carries on.
 */
public final class Crawler implements AutoCloseable {

    private final OpenCrawl open;
    private final AtomicBoolean used = new AtomicBoolean();
    private final CompletableFuture<@Nullable Void> released = new CompletableFuture<>();

    private Crawler(OpenCrawl open) {
        this.open = open;
    }

    /** Returns a builder with the default settings. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Crawls until nothing is left, a limit is reached or {@link #stop} is called, and then releases the directory. No
     * callback runs after this has returned.
     *
     * @return the counts at the end
     * @throws CrawlException if the crawl cannot go on, as when the disk is full, a callback throws or this thread is interrupted
     * @throws IllegalStateException if it was run or closed before
     */
    public Statistics run() {
        if (used.getAndSet(true)) {
            throw new IllegalStateException("a Crawler runs once; to carry on, build another with resume()");
        }
        try {
            open.crawl().run();
        } finally {
            release();
        }
        return statistics();
    }

    /**
     * Adds seeds, before or during the run. They widen the scope as the first ones did, and are durable when this
     * returns. A URL that is known already is not fetched again. A run does not wait for more: it ends when nothing is
     * queued.
     *
     * @return false if the run was over, and so nothing was added
     * @throws ConfigException if one is not a URL or a host name; then none is added
     * @see dev.bloomcrawl.model.Page#follow
     */
    public boolean add(String... urls) {
        return open.crawl()
                .add(Stream.of(urls).map(url -> Configuration.seed(url, "add")).toList());
    }

    /** Returns at once, and makes {@link #run} return after the requests in flight, which get four seconds. */
    public void stop() {
        open.crawl().stop();
    }

    /** Returns the counts as they are now. */
    public Statistics statistics() {
        return Counts.of(open.crawl().totals());
    }

    /** Stops the crawl, and waits until the directory is released. In a callback it only stops. */
    @Override
    public void close() {
        stop();
        if (!used.getAndSet(true)) {
            release();
        } else if (!open.crawl().isCallingBack()) {
            released.join();
        }
    }

    private void release() {
        try {
            open.close();
        } finally {
            released.complete(null);
        }
    }

    /** Gathers a crawl's settings. Of two calls that give the same setting, the later one holds. Not thread-safe. */
    public static final class Builder {
        private final List<Consumer<Configuration>> layers = new ArrayList<>();
        private final List<String> seeds = new ArrayList<>();
        private @Nullable Path seedsFile;
        private @Nullable PageHandler pages;
        private @Nullable Predicate<Link> links;
        private OpenCrawl.IfExists ifExists = OpenCrawl.IfExists.REFUSE;

        private Builder() {}

        /** Adds URLs to start from. A bare host name means https, or http on loopback. They replace the seeds that a YAML file names. */
        public Builder seeds(String... urls) {
            seeds.addAll(List.of(urls));
            return this;
        }

        /** Takes seeds from a list of any length, with one on each line. They replace those that a YAML file names. */
        public Builder seedsFile(Path file) {
            seedsFile = requireNonNull(file);
            return this;
        }

        /** Takes settings from a YAML file. */
        public Builder config(Path file) {
            requireNonNull(file);
            layers.add(configuration -> configuration.read(file));
            return this;
        }

        /**
         * Gives one setting as {@code --set} does, as in {@code set("politeness.delay", "1s")}.
         *
         * @param key dotted
         * @param value in YAML
         */
        public Builder set(String key, String value) {
            requireNonNull(key);
            requireNonNull(value);
            layers.add(configuration -> configuration.set(key, value, "set"));
            return this;
        }

        /** Sets the time between requests to one host: {@code politeness.delay}. */
        public Builder delay(Duration delay) {
            return set("politeness.delay", delay.toMillis() + "ms");
        }

        /** Sets the most requests at once, in all: {@code threads}. */
        public Builder threads(int count) {
            return set("threads", String.valueOf(count));
        }

        /** Stops a pass at this many pages: {@code limits.max_pages}. */
        public Builder maxPages(long count) {
            return set("limits.max_pages", String.valueOf(count));
        }

        /** Follows at most this many links from a seed: {@code limits.max_depth}. */
        public Builder maxDepth(int depth) {
            return set("limits.max_depth", String.valueOf(depth));
        }

        /** Stops a run after this time: {@code limits.max_time}. */
        public Builder maxTime(Duration time) {
            return set("limits.max_time", time.toMillis() + "ms");
        }

        /** Says who is crawling: {@code user_agent}. */
        public Builder userAgent(String name) {
            return set("user_agent", Json.text(name));
        }

        /** Follows only the links in which one of these regular expressions is found: {@code scope.include}. */
        public Builder include(String regex) {
            return add("scope.include", regex, "include");
        }

        /** Follows no link in which this regular expression is found: {@code scope.exclude}. */
        public Builder exclude(String regex) {
            return add("scope.exclude", regex, "exclude");
        }

        /** Keeps each page's main content as plain text: {@code output.text}. */
        public Builder text() {
            return set("output.text", "true");
        }

        /** Keeps each page's main content as Markdown: {@code output.markdown}. */
        public Builder markdown() {
            return set("output.markdown", "true");
        }

        /** Keeps what each page says about itself: {@code output.metadata}. */
        public Builder metadata() {
            return set("output.metadata", "true");
        }

        /** Keeps each page's links: {@code output.links}. */
        public Builder links() {
            return set("output.links", "true");
        }

        /** Keeps what a CSS selector matches, as one of {@link StoredPage#fields}: {@code output.extract}. */
        public Builder extract(String name, String selector) {
            return set("output.extract." + name, Json.text(selector));
        }

        /** Runs the pages that scripts build in a browser: {@code render.mode}. */
        public Builder render() {
            return set("render.mode", "auto");
        }

        /** Leaves out copies of pages, and learns which URLs only give more: {@code dedup.pages}. */
        public Builder skipDuplicates() {
            return set("dedup.pages", "skip");
        }

        /** Says where the crawl goes. The default is {@code crawl}, in the working directory. */
        public Builder directory(Path directory) {
            requireNonNull(directory);
            layers.add(configuration -> configuration.outputDir(directory));
            return this;
        }

        /**
         * Sets the callback for pages: errors and redirects too, but neither robots.txt nor sitemaps.
         *
         * <p>It runs on the fetcher threads, up to {@code threads} at once. A page counts as done only after it has
         * returned. So it is never missed, but it can be repeated: after a crash, and when a redirect leads back to its
         * URL. If it throws, {@link Crawler#run} throws a {@link CrawlException} with that cause, and the page stays queued.
         */
        public Builder onPage(PageHandler handler) {
            pages = requireNonNull(handler);
            return this;
        }

        /**
         * Follows only the links that a predicate accepts. It narrows the scope, and is not asked about seeds.
         *
         * <p>It runs on the fetcher threads, and may be asked about a URL more than once. If it throws, the crawl ends as
         * with {@link #onPage}.
         */
        public Builder follow(Predicate<Link> predicate) {
            links = requireNonNull(predicate);
            return this;
        }

        /**
         * Continues the crawl in the directory, if it holds one. The saved settings hold unless they are given anew, and
         * new seeds are added. Callbacks are not saved, so give them each time.
         */
        public Builder resume() {
            ifExists = OpenCrawl.IfExists.RESUME;
            return this;
        }

        /**
         * Does whichever applies: it starts the crawl, resumes a pass that was stopped, or begins a new pass over the known
         * URLs. So one program serves the first night and each later one, and {@link StoredPage#change} says what changed.
         */
        public Builder recrawl() {
            ifExists = OpenCrawl.IfExists.RECRAWL;
            return this;
        }

        /**
         * Checks the settings and opens the directory. Nothing is fetched yet.
         *
         * @throws ConfigException if a setting is wrong, or the directory is in use, or holds a crawl and {@link #resume} was not called
         * @throws CrawlException if the directory cannot be written or is damaged
         */
        public Crawler build() {
            if (ifExists == OpenCrawl.IfExists.REFUSE) {
                Path directory = applyTo(new Configuration(System.getenv())).directory();
                if (new CrawlDirectory(directory).holdsCrawl()) {
                    throw new ConfigException(
                            directory
                                    + " already holds a crawl; continue it with resume() or recrawl(), or choose another directory()");
                }
            }
            return new Crawler(OpenCrawl.start(this::applyTo, ifExists, null, new Hooks(pages, links)));
        }

        private Builder add(String key, String value, String source) {
            requireNonNull(value);
            layers.add(configuration -> configuration.add(key, value, source));
            return this;
        }

        private Configuration applyTo(Configuration configuration) {
            layers.forEach(layer -> layer.accept(configuration));
            return seeds.isEmpty() && seedsFile == null
                    ? configuration
                    : configuration.seeds(seeds, seedsFile, "Crawler");
        }
    }
}
