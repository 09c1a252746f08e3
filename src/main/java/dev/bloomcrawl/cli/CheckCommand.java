package dev.bloomcrawl.cli;

import static dev.bloomcrawl.base.text.Figures.count;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Globs;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.base.url.BoundedRegex;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.feature.audit.Audit;
import dev.bloomcrawl.feature.audit.Findings;
import dev.bloomcrawl.feature.audit.Incomplete;
import dev.bloomcrawl.feature.audit.Rule;
import dev.bloomcrawl.feature.report.FindingsFormat;
import dev.bloomcrawl.job.CheckJob;
import dev.bloomcrawl.job.CheckTarget;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description =
                "Check a site or a built folder for broken links and other faults. It exits 1 if it finds an error.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  bloomcrawl check ./public",
            "  bloomcrawl check https://example.org/ --external --ignore linkedin.com",
            "  bloomcrawl check ./public --format junit > check.xml"
        })
final class CheckCommand extends Subcommand {

    private static final String SEVERITIES = "error|warning";
    private static final String FORMATS = "text|json|junit";

    static final class Severities extends Choices {
        Severities() {
            super(SEVERITIES);
        }
    }

    static final class Formats extends Choices {
        Formats() {
            super(FORMATS);
        }
    }

    static final class Rules extends Choices {
        Rules() {
            super(Stream.of(Rule.values()).map(Rule::label).collect(Collectors.joining("|")));
        }
    }

    @Parameters(paramLabel = "TARGET", description = "A URL, or a folder of HTML files.")
    String target = "";

    @Option(
            names = "--base-url",
            paramLabel = "URL",
            description = "For a folder: where it will be published. Links to that are checked on disk.")
    @Nullable
    String baseUrl;

    @Option(names = "--clean-urls", description = "For a folder: its host gives about.html for /about.")
    boolean cleanUrls;

    @Option(names = "--external", description = "Also ask once for each link that leaves the site.")
    boolean external;

    @Option(
            names = "--ignore",
            paramLabel = "REGEX",
            description =
                    "Leave out each finding whose link matches; if it has no link, whose page does. Can be repeated.")
    List<String> ignored = new ArrayList<>();

    @Option(
            names = "--skip",
            paramLabel = "RULE",
            completionCandidates = Rules.class,
            split = ",",
            description = "Turn a rule off, such as missing_description. Can be repeated.")
    List<String> skipped = new ArrayList<>();

    @Option(
            names = "--fail-on",
            paramLabel = SEVERITIES,
            completionCandidates = Severities.class,
            description = "Fail on errors only (the default), or on warnings too.")
    String failOn = "error";

    @Option(
            names = "--format",
            paramLabel = FORMATS,
            completionCandidates = Formats.class,
            description = "How findings are printed (default: text).")
    String format = "text";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "Keep the crawl there, with report.html. It replaces an earlier check's.")
    @Nullable
    String output;

    @Mixin
    CrawlFlags flags = new CrawlFlags();

    CheckCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        FindingsFormat chosen =
                FindingsFormat.valueOf(oneOf("--format", format, new Formats()).toUpperCase(Locale.ROOT));
        Predicate<Rule> fails =
                oneOf("--fail-on", failOn, new Severities()).equals("error") ? Rule::isError : rule -> true;
        Set<Rule> rulesOff =
                skipped.stream().map(name -> parse("--skip", name, Rule::named)).collect(Collectors.toSet());
        List<Pattern> patterns = ignored.stream()
                .map(regex -> parse("--ignore", regex, Pattern::compile))
                .toList();
        ignored.forEach(regex -> Globs.warnOf("--ignore", regex));
        Path kept = output == null
                ? null
                : FileArguments.directory(
                        output, List.of(target), "the findings go to standard output, as --format says");
        try (ScratchFolder scratch = Signals.scratchFolder()) {
            CheckJob job =
                    new CheckJob(new CheckTarget(target, baseUrl, cleanUrls), rulesOff, patterns, kept, scratch.folder);
            int signalled = ForegroundRun.runQuietly(
                    () -> Uncheck.get(() -> job.open(this::configure, flags.seedStream())), terminal);
            return signalled != 0
                    ? signalled
                    : job.audit((audit, report) -> {
                        report.ifPresent(written -> terminal.line("Wrote " + written.page()));
                        print(audit, chosen, fails);
                        return audit.findings.count(fails) > 0 ? Main.FAILED : 0;
                    });
        } catch (BoundedRegex.TooCostly e) {
            throw new ConfigException("--ignore: " + e.getMessage());
        }
    }

    private void configure(Configuration configuration, List<String> seeds) {
        flags.applyTo(configuration, seeds);
        if (external) {
            configuration.set("scope.check_external=true");
        }
    }

    private void print(Audit audit, FindingsFormat chosen, Predicate<Rule> fails) throws IOException {
        Findings findings = audit.findings;
        Incomplete.Coverage coverage = audit.coverage();
        CrawlStatus status = audit.records.status();
        long held = status.totals().skipped(SkipReason.UNPRODUCTIVE);
        Gaps.heldFamilies(status).forEach(row -> terminal.line("held back: " + row));
        StandardOutput out = new StandardOutput();
        chosen.write(findings, fails, line -> Uncheck.accept(out::print, line.getBytes(UTF_8)));
        String last = (findings.count(fails) > 0 ? "Failed: " : "Passed: ")
                + count(findings.count(Rule::isError), "error") + " and "
                + count(findings.count(rule -> !rule.isError()), "warning")
                + " in " + count(coverage.pages(), "page") + " with " + count(coverage.links(), "link")
                + (findings.ignored() == 0 ? "" : "; " + count(findings.ignored()) + " ignored")
                + (coverage.leftOut() == 0
                        ? ""
                        : "; " + count(coverage.leftOut(), "link") + " left out by the settings")
                + (held == 0 ? "" : "; " + count(held, "URL") + " held back, which --set scope.learn=false checks too")
                + (coverage.outward() == 0
                        ? ""
                        : "; " + count(coverage.outward(), "outward link") + " not checked"
                                + (external ? "" : " without --external"));
        if (chosen == FindingsFormat.TEXT) {
            out.print(last.getBytes(UTF_8));
        }
        out.flush();
        if (chosen != FindingsFormat.TEXT) {
            terminal.line(last);
        }
    }

    private static String oneOf(String flag, String value, Choices choices) {
        return StreamSupport.stream(choices.spliterator(), false)
                .filter(value::equalsIgnoreCase)
                .findAny()
                .orElseThrow(
                        () -> new ConfigException(flag + " takes " + String.join(" or ", choices) + ", not " + value));
    }
}
