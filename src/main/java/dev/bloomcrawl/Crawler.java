package dev.bloomcrawl;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.config.Configuration;
import dev.bloomcrawl.crawldir.CrawlDirectory;
import dev.bloomcrawl.engine.Hooks;
import dev.bloomcrawl.engine.OpenCrawl;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.model.Link;
import dev.bloomcrawl.model.PageHandler;
import dev.bloomcrawl.model.Statistics;
import dev.bloomcrawl.store.Totals;
import dev.bloomcrawl.store.Totals.Count;
import java.nio.file.Path;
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
    private record Counts(long pages, long queued, long errors, long duplicates, long bytes) implements Statistics {}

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
        Totals totals = open.crawl().totals();
        return new Counts(
                totals.get(Count.PAGES),
                totals.queued(),
                totals.get(Count.ERRORS),
                totals.get(Count.DUPLICATES),
                totals.get(Count.BODY_BYTES));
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
        private boolean resume;

        private Builder() {}

        /** Adds URLs to start from. A bare host name means https. They replace the seeds that a YAML file names. */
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
            resume = true;
            return this;
        }

        /**
         * Checks the settings and opens the directory. Nothing is fetched yet.
         *
         * @throws ConfigException if a setting is wrong, or the directory is in use, or holds a crawl and {@link #resume} was not called
         * @throws CrawlException if the directory cannot be written or is damaged
         */
        public Crawler build() {
            if (!resume) {
                Path directory = applyTo(new Configuration(System.getenv())).directory();
                if (new CrawlDirectory(directory).holdsCrawl()) {
                    throw new ConfigException(directory
                            + " already holds a crawl; continue it with resume(), or choose another directory()");
                }
            }
            return new Crawler(OpenCrawl.start(this::applyTo, resume, null, new Hooks(pages, links)));
        }

        private Configuration applyTo(Configuration configuration) {
            layers.forEach(layer -> layer.accept(configuration));
            return seeds.isEmpty() && seedsFile == null
                    ? configuration
                    : configuration.seeds(seeds, seedsFile, "Crawler");
        }
    }
}
