package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Quantities;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.OpenCrawl;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.model.ConfigException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "recrawl",
        description = {
            "Begin a new pass: ask for the known URLs again, and crawl new ones.",
            "Its lines are added to pages.jsonl, each marked new, changed, same or gone. If it stops, resume carries on."
        })
final class RecrawlCommand extends OnCrawl {
    @Option(names = "--match", paramLabel = "REGEX", description = "Only the known URLs in which this is found.")
    String match = "";

    @Option(
            names = "--older-than",
            paramLabel = "TIME",
            description = "Only those last fetched longer ago, such as 7d.")
    @Nullable
    String olderThan;

    @Option(
            names = "--failed",
            description = "Only those with an error, a render error, a bot check, or a status of 400 or more.")
    boolean failed;

    @Option(
            names = "--offline",
            description = "Read the saved pages again, with no request: to try new selectors or a newer reader.")
    boolean offline;

    @Option(
            names = "--quick",
            description =
                    "Leave out the URLs whose sitemap date is unchanged, as long as samples show the dates to be true.")
    boolean quick;

    @Mixin
    ConfigFlag file = new ConfigFlag();

    @Mixin
    SettingFlags flags = new SettingFlags();

    RecrawlCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        if (quick && offline) {
            throw new ConfigException(
                    "--quick must read the sitemaps, and --offline makes no request; give one of them");
        }
        RecrawlFilter filter = new RecrawlFilter(
                pattern("--match", match),
                olderThan == null
                        ? Instant.MAX
                        : Instant.now().minus(parse("--older-than", olderThan, Quantities::duration)),
                failed,
                offline ? RecrawlFilter.Mode.OFFLINE : quick ? RecrawlFilter.Mode.QUICK : RecrawlFilter.Mode.FULL);
        return ForegroundRun.run(
                () -> OpenCrawl.recrawl(directory(), saved -> flags.applyTo(file.applyTo(saved)), filter, Hooks.NONE),
                terminal);
    }
}
