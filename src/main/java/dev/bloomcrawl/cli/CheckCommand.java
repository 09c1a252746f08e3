package dev.bloomcrawl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Globs;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.base.url.BoundedRegex;
import dev.bloomcrawl.feature.audit.Rule;
import dev.bloomcrawl.feature.report.CheckOutcome;
import dev.bloomcrawl.feature.report.FindingsFormat;
import dev.bloomcrawl.job.CheckJob;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = {
            "Check a site or a built folder for broken links and other faults.",
            "It exits 1 if it finds an error."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  bloomcrawl check ./public",
            "  bloomcrawl check https://example.org/ --external --ignore linkedin.com",
            "  bloomcrawl check ./public --baseline known.jsonl --format github",
            "  bloomcrawl check https://new.example.org/ --moved-from old-crawl"
        })
final class CheckCommand extends Subcommand {

    private static final String SEVERITIES = "error|warning";
    private static final String FORMATS = "text|json|junit|github|markdown";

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

    @Parameters(
            paramLabel = "TARGET",
            arity = "0..1",
            description = "A URL, or a folder of HTML files. With none, just the URLs that -s lists are checked.")
    @Nullable
    String target;

    @Option(
            names = "--baseline",
            paramLabel = "FILE",
            description = "An earlier --format json. Its findings are known, and fail nothing.")
    @Nullable
    String baseline;

    @Option(
            names = "--moved-from",
            paramLabel = "DIR",
            description = "A crawl of the old site. Checks that each of its URLs leads to its page at TARGET.")
    @Nullable
    String movedFrom;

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
    @Nullable
    String failOn;

    @Option(
            names = "--format",
            paramLabel = FORMATS,
            completionCandidates = Formats.class,
            description = "How findings are printed (default: text).")
    @Nullable
    String format;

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
        skipped.forEach(name -> parse("--skip", name, Rule::named));
        ignored.forEach(regex -> Globs.warnOf("--ignore", regex));
        Path kept = output == null
                ? null
                : FileArguments.directory(
                        output,
                        Stream.ofNullable(target).toList(),
                        "the findings go to standard output, as --format says");
        try (ScratchFolder scratch = new ScratchFolder()) {
            CheckJob job = new CheckJob(target, this::configure, flags.seedStream(), List.of(), kept, scratch.folder);
            int signalled = ForegroundRun.runQuietly(() -> Uncheck.get(job::open), terminal);
            return signalled != 0
                    ? signalled
                    : job.audit((outcome, report) -> {
                        report.ifPresent(written -> terminal.line("Wrote " + written.page()));
                        print(outcome);
                        return outcome.passed() ? 0 : Main.FAILED;
                    });
        } catch (BoundedRegex.TooCostly e) {
            throw new ConfigException("--ignore: " + e.getMessage());
        }
    }

    private void configure(Configuration configuration, List<String> seeds) {
        flags.applyTo(configuration, seeds);
        ignored.forEach(regex -> configuration.add("check.ignore", regex, "--ignore"));
        skipped.forEach(rule -> configuration.add("check.skip", rule, "--skip"));
        apply(configuration, "--external", external ? "true" : null);
        apply(configuration, "--fail-on", failOn);
        apply(configuration, "--format", format);
        apply(configuration, "--baseline", baseline);
        apply(configuration, "--base-url", baseUrl);
        apply(configuration, "--clean-urls", cleanUrls ? "true" : null);
        apply(configuration, "--moved-from", movedFrom);
    }

    /** Each flag is the setting of the same name. */
    private static void apply(Configuration configuration, String flag, @Nullable String value) {
        if (value != null) {
            configuration.setText("check." + flag.substring(2).replace('-', '_'), value, flag);
        }
    }

    private void print(CheckOutcome outcome) throws IOException {
        CrawlRecords records = outcome.audit().records;
        FindingsFormat chosen =
                FindingsFormat.valueOf(records.settings().check().format().name());
        Gaps.heldFamilies(records.status()).forEach(row -> terminal.line("held back: " + row));
        StandardOutput out = new StandardOutput();
        chosen.write(outcome, line -> Uncheck.accept(out::print, line.getBytes(UTF_8)));
        out.flush();
        if (chosen != FindingsFormat.TEXT) {
            terminal.line(outcome.lastLine());
        }
    }
}
