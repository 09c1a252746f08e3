package dev.bloomcrawl.job;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.feature.audit.Audit;
import dev.bloomcrawl.feature.audit.Names;
import dev.bloomcrawl.feature.audit.Rule;
import dev.bloomcrawl.feature.report.Report;
import dev.bloomcrawl.fetch.FolderSite;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.OpenCrawl;
import dev.bloomcrawl.job.engine.OpenCrawl.IfExists;
import dev.bloomcrawl.model.Link;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOBiFunction;
import org.jspecify.annotations.Nullable;

/** One check of a site or a built folder: a crawl, and then an audit of it. */
public final class CheckJob {
    /** Shorter waits than a crawl's, as a CI job stands still meanwhile. */
    private static final List<String> DEFAULTS =
            List.of("scope.assets=true", "fetch.timeout=20s", "fetch.retries=2", "fetch.outage_wait=1m");

    private final CheckTarget target;
    private final Audit.Options options;
    private final Path scratch;
    private final CrawlDirectory directory;
    private final boolean keepsCrawl;

    /** Takes an empty folder for its work. With an {@code output}, the crawl and the report are kept there. */
    public CheckJob(CheckTarget target, Set<Rule> skipped, List<Pattern> ignored, @Nullable Path output, Path scratch)
            throws IOException {
        this.target = target;
        this.options = new Audit.Options(skipped, ignored, new Names(target.openFolder()));
        this.scratch = scratch;
        this.directory = new CrawlDirectory(output != null ? output : scratch.resolve("crawl"));
        this.keepsCrawl = output != null;
    }

    /**
     * Opens the crawl, which the caller runs and closes. It replaces an earlier check's.
     *
     * @param given puts the user's settings and the seeds that it is given on top of the defaults
     */
    public OpenCrawl open(BiConsumer<Configuration, List<String>> given, @Nullable InputStream seedList)
            throws IOException {
        FolderSite folder = options.names().folder();
        Configuration configuration = new Configuration(System.getenv());
        DEFAULTS.forEach(configuration::set);
        given.accept(configuration, folder == null ? List.of(target.name()) : List.of());
        configuration.set("output.audit=true").outputDir(directory.root());
        if (folder != null) {
            configuration.set("scope.mode=host").seeds(List.of(), target.listPages(folder, directory.root(), scratch));
        }
        boolean outward = configuration.settings().scope().checkExternal();
        // In the state, so that it goes when the crawl does.
        Path marker = directory.state().resolve("check");
        if (Files.exists(marker)) {
            directory.deleteCrawl();
        }
        CompletableFuture<Crawl> opened = new CompletableFuture<>();
        Predicate<Link> wanted = link -> {
            WebUrl url = WebUrl.restore(link.url());
            if (opened.join().reaches(url.host())) {
                return folder == null || folder.holds(url);
            }
            return outward && !options.ignores(link.url());
        };
        OpenCrawl open = OpenCrawl.start(
                defaults -> configuration, IfExists.REFUSE, seedList, new Hooks(null, wanted, null, folder, false));
        opened.complete(open.crawl());
        Files.writeString(marker, "The next check replaces this crawl.\n");
        return open;
    }

    /** Audits the crawl once it has run, and returns what a reader makes of the audit and of its report, if it has one. */
    public <T> T audit(IOBiFunction<Audit, Optional<Report>, T> reader) throws IOException {
        try (CrawlRecords records = CrawlRecords.open(directory, System.getenv());
                ScratchTable table = new ScratchTable(scratch.resolve("audit"))) {
            Audit audit = new Audit(records, table, options);
            if (keepsCrawl) {
                return reader.apply(audit, Optional.of(Report.write(audit, target.name())));
            }
            audit.run();
            return reader.apply(audit, Optional.empty());
        }
    }
}
