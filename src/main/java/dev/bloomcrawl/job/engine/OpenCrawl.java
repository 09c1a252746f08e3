package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Globs;
import dev.bloomcrawl.base.config.Seeds;
import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.crawldir.ErrorMessages;
import dev.bloomcrawl.core.crawldir.WriterLock;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.StoreException;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.PassEnds;
import dev.bloomcrawl.output.monitor.Monitor;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An open crawl, together with its monitoring web page if the settings ask for one. The commands and the Java API both open
 * crawls through this.
 */
public record OpenCrawl(Crawl crawl, @Nullable Monitor monitor) implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OpenCrawl.class);

    /** What to do with a directory that holds a crawl already. */
    public enum IfExists {
        REFUSE,
        /** Refuse it too, unless that crawl ended without a page. */
        REPLACE_IF_EMPTY,
        RESUME,
        /** Resume its pass if that was stopped, and else begin a new one. */
        RECRAWL
    }

    private interface Opener {
        Crawl open(Seeds seeds, Environment environment);
    }

    /**
     * Starts a crawl.
     *
     * @param given puts the user's settings on top of the defaults, or of the saved ones
     * @param seedList takes the place of {@code seeds_file}
     */
    public static OpenCrawl start(
            UnaryOperator<Configuration> given, IfExists ifExists, @Nullable InputStream seedList, Hooks hooks) {
        Configuration fresh = given.apply(new Configuration(System.getenv()));
        CrawlDirectory directory = new CrawlDirectory(fresh.directory());
        if ((ifExists == IfExists.RESUME || ifExists == IfExists.RECRAWL) && directory.holdsCrawl()) {
            return ifExists == IfExists.RECRAWL && isPassOver(directory)
                    ? recrawl(directory, given, RecrawlFilter.all(), hooks)
                    : resume(directory, given, seedList, hooks);
        }
        return open(fresh, seedList, hooks, (seeds, environment) -> {
            if (ifExists == IfExists.REPLACE_IF_EMPTY && directory.holdsCrawl()) {
                EmptyCrawls.makeRoom(directory, seeds);
            }
            return Crawl.create(fresh, seeds, environment);
        });
    }

    public static OpenCrawl resume(CrawlDirectory directory, UnaryOperator<Configuration> given) {
        return resume(directory, given, Hooks.NONE);
    }

    public static OpenCrawl resume(CrawlDirectory directory, UnaryOperator<Configuration> given, Hooks hooks) {
        return resume(directory, given, null, hooks);
    }

    private static OpenCrawl resume(
            CrawlDirectory directory, UnaryOperator<Configuration> given, @Nullable InputStream seedList, Hooks hooks) {
        Configuration saved = onSaved(directory, given);
        String contentBefore = directory
                .savedSettings(System.getenv())
                .withoutRequests()
                .settings()
                .contentKey();
        OpenCrawl open = open(saved, seedList, hooks, (seeds, environment) -> Crawl.resume(saved, seeds, environment));
        long done = open.crawl.totals().get(Count.PAGES);
        if (done > 0 && !contentBefore.equals(saved.settings().contentKey())) {
            LOG.warn(
                    "the new settings apply only to pages that are fetched from now on; for the {} that are done, run recrawl afterwards",
                    done);
        }
        return open;
    }

    public static OpenCrawl recrawl(
            CrawlDirectory directory, UnaryOperator<Configuration> given, RecrawlFilter filter, Hooks hooks) {
        Configuration saved = onSaved(directory, given);
        return open(saved, null, hooks, (seeds, environment) -> Crawl.recrawl(saved, seeds, filter, environment));
    }

    @Override
    public void close() {
        if (monitor != null) {
            monitor.close();
        }
        crawl.close();
    }

    private static boolean isPassOver(CrawlDirectory directory) {
        try (Store store = directory.readStore()) {
            return PassEnds.isPassOver(store);
        } catch (IOException | StoreException e) {
            throw ErrorMessages.explained(e, directory.root());
        }
    }

    private static Monitor listen(int port, CrawlDirectory directory) {
        try {
            return Monitor.listen(port);
        } catch (ConfigException taken) {
            // Then it is most likely this very crawl that has the port.
            boolean running = directory.holdsCrawl() && Uncheck.apply(WriterLock::isTaken, directory);
            throw running ? WriterLock.inUse(directory) : taken;
        }
    }

    private static Configuration onSaved(CrawlDirectory directory, UnaryOperator<Configuration> given) {
        return given.apply(directory.savedSettings(System.getenv())).outputDir(directory.root());
    }

    private static OpenCrawl open(
            Configuration configuration, @Nullable InputStream seedList, Hooks hooks, Opener opener) {
        Settings settings = configuration.settings();
        Globs.warnOf(settings.scope());
        Integer port = settings.monitorPort();
        // First, so that a port that is taken leaves the directory as it was.
        Monitor monitor = port == null ? null : listen(port, new CrawlDirectory(configuration.directory()));
        Crawl crawl = null;
        try (Seeds seeds = Seeds.open(settings, seedList)) {
            crawl = opener.open(seeds, Environment.real(monitor == null ? hooks : hooks.watchedBy(monitor::record)));
        } finally {
            if (crawl == null && monitor != null) {
                monitor.close();
            }
        }
        if (monitor != null) {
            monitor.show(crawl);
        }
        return new OpenCrawl(crawl, monitor);
    }
}
