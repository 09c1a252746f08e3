package dev.bloomcrawl.job;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Seeds;
import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.feature.audit.Audit;
import dev.bloomcrawl.feature.audit.Baseline;
import dev.bloomcrawl.feature.audit.Names;
import dev.bloomcrawl.feature.audit.OldSite;
import dev.bloomcrawl.feature.audit.Subjects;
import dev.bloomcrawl.feature.audit.UrlList;
import dev.bloomcrawl.feature.report.CheckOutcome;
import dev.bloomcrawl.feature.report.Report;
import dev.bloomcrawl.fetch.FolderSite;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.OpenCrawl;
import dev.bloomcrawl.job.engine.OpenCrawl.IfExists;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.Link;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOBiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One check of a site, a built folder, a list of URLs or a move: a crawl, and then an audit of it. */
public final class CheckJob {
    private static final Logger LOG = LoggerFactory.getLogger(CheckJob.class);

    /** Shorter waits than a crawl's, as a CI job stands still meanwhile. */
    private static final List<String> DEFAULTS =
            List.of("scope.assets=true", "fetch.timeout=20s", "fetch.retries=2", "fetch.outage_wait=1m");

    /** Each seed is asked for and its redirects are followed, wherever they lead. Nothing else is. */
    private static final List<String> ONLY_THE_SEEDS = List.of(
            "limits.max_depth=0",
            "scope.mode=any",
            "scope.assets=false",
            "scope.learn=false",
            "politeness.sitemaps=false");

    private final Configuration configuration = new Configuration(System.getenv());
    private final @Nullable CheckTarget target;
    private final @Nullable FolderSite folder;
    private final Audit.Options options;
    private final Path scratch;
    private final CrawlDirectory directory;
    private final boolean keepsCrawl;
    private final @Nullable InputStream seedList;

    /**
     * Reads all that can refuse the check.
     *
     * @param name a URL or a folder. With none, the settings' list of seeds is checked
     * @param given puts the user's settings and the seeds that it is given on top of the defaults
     * @param alsoIgnored patterns besides those of the settings
     * @param output where the crawl and the report are kept, if anywhere
     * @param scratch an empty folder for its work
     */
    public CheckJob(
            @Nullable String name,
            BiConsumer<Configuration, List<String>> given,
            @Nullable InputStream seedList,
            List<Pattern> alsoIgnored,
            @Nullable Path output,
            Path scratch)
            throws IOException {
        this.scratch = scratch;
        this.directory = new CrawlDirectory(output != null ? output : scratch.resolve("crawl"));
        this.keepsCrawl = output != null;
        this.target = name == null ? null : new CheckTarget(name);
        DEFAULTS.forEach(configuration::set);
        given.accept(configuration, target == null || target.isFolder() ? List.of() : List.of(target.name()));
        Settings settings = configuration
                .set("output.audit=true")
                .outputDir(directory.root())
                .settings();
        Settings.Check check = settings.check();
        if (check.external()) {
            configuration.set("scope.check_external=true");
        }
        folder = target == null ? null : target.openFolder(check);
        Baseline baseline = check.baseline() == null ? null : new Baseline(check.baseline(), scratch);
        Subjects subjects = subjectsOf(settings, seedList);
        options = Audit.Options.of(check, alsoIgnored, new Names(folder), baseline, subjects);
        if (subjects != null) {
            ONLY_THE_SEEDS.forEach(configuration::set);
            configuration.seeds(List.of(), subjects.seeds());
        } else if (target != null && folder != null) {
            configuration.set("scope.mode=host").seeds(List.of(), target.listPages(folder, directory.root(), scratch));
        }
        this.seedList = subjects == null && folder == null ? seedList : null;
    }

    private @Nullable Subjects subjectsOf(Settings settings, @Nullable InputStream list) throws IOException {
        Path movedFrom = settings.check().movedFrom();
        if (movedFrom != null && target != null) {
            return oldSite(movedFrom, folder != null ? folder.base() : Configuration.seed(target.name(), "TARGET"));
        }
        if (movedFrom != null
                || (target == null
                        && list == null
                        && settings.seedsFile() == null
                        && settings.seeds().isEmpty())) {
            throw new ConfigException(
                    movedFrom != null
                            ? "--moved-from needs the new site: give its URL or its folder"
                            : "nothing to check; give a URL, a folder, or a list of URLs with -s FILE");
        }
        if (target != null || (list == null && settings.seedsFile() == null)) {
            return null;
        }
        try (Seeds seeds = Seeds.open(settings, list)) {
            return UrlList.read(seeds, scratch);
        }
    }

    private OldSite oldSite(Path crawl, WebUrl newSite) throws IOException {
        if (Files.exists(directory.root()) && Files.exists(crawl) && Files.isSameFile(crawl, directory.root())) {
            throw new ConfigException("-o names the crawl that --moved-from reads; give it another directory");
        }
        configuration.set("output.text=true");
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(crawl), System.getenv());
                CurrentSite site = new CurrentSite(records, scratch.resolve("old site"))) {
            OldSite old = OldSite.read(site, newSite.origin(), scratch);
            old.caveats().forEach(LOG::warn);
            return old;
        }
    }

    /** Opens the crawl, which the caller runs and closes. It replaces an earlier check's. */
    public OpenCrawl open() throws IOException {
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

    /** Audits the crawl once it has run, and returns what a reader makes of that and of its report, if it has one. */
    public <T> T audit(IOBiFunction<CheckOutcome, Optional<Report>, T> reader) throws IOException {
        try (CrawlRecords records = CrawlRecords.open(directory, System.getenv());
                ScratchTable table = new ScratchTable(scratch.resolve("audit"))) {
            Audit audit = new Audit(records, table, options);
            CheckOutcome outcome =
                    new CheckOutcome(audit, target == null || folder == null ? null : Path.of(target.name()));
            if (keepsCrawl) {
                String name = target != null
                        ? target.name()
                        : options.subjects() instanceof UrlList list ? list.name() : records.firstSeed();
                return reader.apply(outcome, Optional.of(Report.write(audit, name)));
            }
            audit.run();
            return reader.apply(outcome, Optional.empty());
        }
    }
}
