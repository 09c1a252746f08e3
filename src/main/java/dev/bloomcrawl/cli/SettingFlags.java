package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Configuration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that change settings. */
final class SettingFlags {
    @Option(names = "--max-pages", paramLabel = "N", description = "Stop at exactly N lines of pages.jsonl.")
    @Nullable
    String maxPages;

    @Option(names = "--max-depth", paramLabel = "N", description = "Follow at most N links from a seed.")
    @Nullable
    String maxDepth;

    @Option(names = "--max-time", paramLabel = "TIME", description = "Stop this run after so long, such as 10m.")
    @Nullable
    String maxTime;

    @Option(names = "--delay", paramLabel = "TIME", description = "Time between requests to one host (default: 200ms).")
    @Nullable
    String delay;

    @Option(names = "--threads", paramLabel = "N", description = "Requests at once, in all (default: 64).")
    @Nullable
    String threads;

    @Option(names = "--per-host", paramLabel = "N", description = "Requests at once to one host (default: 2).")
    @Nullable
    String perHost;

    @Option(
            names = "--user-agent",
            paramLabel = "NAME",
            description = "Who is crawling. Its first word is the name for robots.txt.")
    @Nullable
    String userAgent;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "HEADER",
            description = "Send 'Name: value' to the seeds' hosts. Can be repeated. Write a secret as $${NAME}.")
    List<String> headers = new ArrayList<>();

    @Option(names = "--markdown", description = "Keep each page's main content as Markdown.")
    boolean markdown;

    @Option(names = "--warc", description = "Keep each response in WARC files.")
    boolean warc;

    @Option(
            names = "--render",
            description = "Run the pages that scripts build in the installed Chromium, Chrome or Edge.")
    boolean render;

    @Option(
            names = "--skip-duplicates",
            description = "Leave out copies of pages, and learn which URLs only give more of them.")
    boolean skipDuplicates;

    @Option(
            names = "--include",
            paramLabel = "REGEX",
            description = "Follow only links that match one of these. Adds to the saved list.")
    List<String> included = new ArrayList<>();

    @Option(
            names = "--exclude",
            paramLabel = "REGEX",
            description = "Follow no link that matches this. Adds to the saved list.")
    List<String> excluded = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description =
                    "Any setting, as in --set scope.mode=prefix. Can be repeated; config/crawler.yml lists them all.")
    List<String> assignments = new ArrayList<>();

    Configuration applyTo(Configuration configuration) {
        // First, so that --set render.mode=always is not undone by it.
        apply(configuration, "--render", "render.mode", render ? "auto" : null);
        apply(configuration, "--skip-duplicates", "dedup.pages", skipDuplicates ? "skip" : null);
        apply(configuration, "--markdown", "output.markdown", markdown ? "true" : null);
        apply(configuration, "--warc", "output.warc", warc ? "true" : null);
        assignments.forEach(configuration::set);
        configuration.headers(headers, "-H");
        apply(configuration, "--user-agent", "user_agent", userAgent);
        included.forEach(pattern -> configuration.add("scope.include", pattern, "--include"));
        excluded.forEach(pattern -> configuration.add("scope.exclude", pattern, "--exclude"));
        apply(configuration, "--max-pages", "limits.max_pages", maxPages);
        apply(configuration, "--max-depth", "limits.max_depth", maxDepth);
        apply(configuration, "--max-time", "limits.max_time", maxTime);
        apply(configuration, "--delay", "politeness.delay", delay);
        apply(configuration, "--threads", "threads", threads);
        apply(configuration, "--per-host", "politeness.per_host", perHost);
        return configuration;
    }

    private static void apply(Configuration configuration, String flag, String key, @Nullable String value) {
        if (value != null) {
            configuration.set(key, value, flag);
        }
    }
}
