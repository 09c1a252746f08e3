package dev.bloomcrawl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.core.crawldir.ErrorMessages;
import dev.bloomcrawl.core.store.StoreException;
import dev.bloomcrawl.feature.audit.Rule;
import dev.bloomcrawl.feature.report.CheckOutcome;
import dev.bloomcrawl.job.CheckJob;
import dev.bloomcrawl.job.engine.OpenCrawl;
import dev.bloomcrawl.model.CheckResult;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Checks a site or a built folder for broken links and other faults, as the command {@code check} does. Not thread-safe.
 *
 * <pre>{@code
 * CheckResult result = Checker.of("public").baseUrl("https://example.org/").run();
 * result.findings().forEach(System.out::println);
 * }</pre>
 */
public final class Checker {
    private record Found(String rule, boolean isError, String page, int line, String link, String detail)
            implements CheckResult.Finding {}

    private record Result(List<CheckResult.Finding> findings, boolean passed) implements CheckResult {}

    private final List<Consumer<Configuration>> layers = new ArrayList<>();
    private final List<Pattern> ignored = new ArrayList<>();
    private final String target;
    private @Nullable Path directory;

    private Checker(String target) {
        this.target = target;
    }

    /** Takes a URL, or the path of a folder of HTML files. */
    public static Checker of(String target) {
        return new Checker(requireNonNull(target));
    }

    /** For a folder: says where it will be published. Links to that are checked on disk. */
    public Checker baseUrl(String url) {
        return setText("check.base_url", requireNonNull(url), "baseUrl");
    }

    /** For a folder: says that its host gives about.html for /about. */
    public Checker cleanUrls() {
        return set("check.clean_urls", "true");
    }

    /** Leaves out the findings of an earlier check, as the command's {@code --format json} wrote them. */
    public Checker baseline(Path file) {
        return setText("check.baseline", file.toString(), "baseline");
    }

    /** Checks only that each page of a crawl of the old site can be reached by its path at the target. */
    public Checker movedFrom(Path crawl) {
        return setText("check.moved_from", crawl.toString(), "movedFrom");
    }

    /** Also asks once for each link that leaves the site. */
    public Checker external() {
        return set("scope.check_external", "true");
    }

    /** Leaves out each finding in whose link a pattern is found; if it has no link, in whose page. */
    public Checker ignore(Pattern pattern) {
        ignored.add(requireNonNull(pattern));
        return this;
    }

    /**
     * Turns a rule off, such as {@code missing_description}.
     *
     * @throws IllegalArgumentException if there is no such rule
     */
    public Checker skip(String rule) {
        String label = Rule.named(rule).label();
        layers.add(configuration -> configuration.add("check.skip", label, "skip"));
        return this;
    }

    /** Gives one setting of the crawl, as {@link Crawler.Builder#set} does. */
    public Checker set(String key, String value) {
        requireNonNull(key);
        requireNonNull(value);
        layers.add(configuration -> configuration.set(key, value, "set"));
        return this;
    }

    /** Keeps the crawl in a directory, with {@code report.html}. It replaces an earlier check's. */
    public Checker directory(Path path) {
        directory = requireNonNull(path);
        return this;
    }

    /**
     * Crawls the target, and applies the rules.
     *
     * @throws ConfigException if the target or a setting is wrong
     * @throws CrawlException if the check cannot go on
     */
    public CheckResult run() {
        try (ScratchFolder scratch = new ScratchFolder()) {
            CheckJob job = new CheckJob(target, this::configure, null, ignored, directory, scratch.folder);
            try (OpenCrawl open = job.open()) {
                open.crawl().run();
            }
            return job.audit((outcome, report) -> resultOf(outcome));
        } catch (IOException | UncheckedIOException | StoreException e) {
            throw ErrorMessages.explained(
                    e,
                    requireNonNullElse(directory, FileUtils.getTempDirectory().toPath()));
        }
    }

    private Checker setText(String key, String text, String method) {
        layers.add(configuration -> configuration.setText(key, text, method));
        return this;
    }

    private void configure(Configuration configuration, List<String> seeds) {
        layers.forEach(layer -> layer.accept(configuration));
        configuration.seeds(seeds, null, "Checker");
    }

    private static CheckResult resultOf(CheckOutcome outcome) {
        List<CheckResult.Finding> all = new ArrayList<>();
        outcome.findings()
                .forEach(each -> all.add(new Found(
                        each.rule().label(),
                        each.rule().isError(),
                        each.page().url(),
                        each.line(),
                        each.link(),
                        each.detail())));
        return new Result(List.copyOf(all), outcome.passed());
    }
}
