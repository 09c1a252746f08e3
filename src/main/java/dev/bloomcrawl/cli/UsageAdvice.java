package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.SettingNames;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words the message for an argument that a command does not take. It never repeats a flag's value, which may be a secret. */
final class UsageAdvice {
    /** What the letters stand for in curl and wget. Where they differ, the one that a crawl has more use for. */
    private static final Map<String, String> LETTERS = Map.ofEntries(
            Map.entry("-A", "user-agent"),
            Map.entry("-U", "user-agent"),
            Map.entry("-b", "cookie"),
            Map.entry("-d", "depth"),
            Map.entry("-D", "domains"),
            Map.entry("-E", "cert"),
            Map.entry("-i", "input-file"),
            Map.entry("-I", "include"),
            Map.entry("-j", "jobs"),
            Map.entry("-k", "insecure"),
            Map.entry("-l", "level"),
            Map.entry("-L", "location"),
            Map.entry("-m", "mirror"),
            Map.entry("-n", "limit"),
            Map.entry("-N", "timestamping"),
            Map.entry("-np", "no-parent"),
            Map.entry("-O", "output-document"),
            Map.entry("-p", "page-requisites"),
            Map.entry("-P", "directory-prefix"),
            Map.entry("-q", "quiet"),
            Map.entry("-r", "recursive"),
            Map.entry("-R", "reject"),
            Map.entry("-t", "tries"),
            Map.entry("-T", "timeout"),
            Map.entry("-u", "user"),
            Map.entry("-v", "verbose"),
            Map.entry("-w", "wait"),
            Map.entry("-x", "proxy"),
            Map.entry("-X", "exclude"));

    /** Flags of other tools for which no one setting is the answer. */
    private static final Map<String, String> HABITS = Map.of(
            "recursive|location|follow.*|compressed", "leave it out, as a crawl does that by itself",
            "mirror|convert-links|adjust-extension",
                    "for a copy to browse offline, crawl with -c config/examples/archive.yml, and then run export DIR mirror (a time limit is --max-time)",
            "no-parent", "to stay below the seed's folder, use --set scope.mode=prefix",
            "insecure|no-check-certificate",
                    "certificates are always checked; trust one of your own with --set fetch.ca_file=FILE",
            "continue|no-clobber", "to carry a crawl on, run resume DIR",
            "timestamping", "to fetch only what has changed, run recrawl DIR",
            "spider", "to look for broken links, run check URL",
            "output-(document|file|format)|overwrite-output|format|jsonl?|csv",
                    "a crawl goes to a directory (-o DIR), from which export DIR jsonl or export DIR csv makes one file",
            "quiet|silent|nolog|verbose|debug|loglevel|logfile",
                    "progress goes to standard error, and the details to crawl.log in the crawl's directory",
            "urls?|seed|start-urls?", "give each URL as a word by itself");

    /** The flags that are not named after their settings. */
    private static final Map<String, String> FLAGS = Map.ofEntries(
            Map.entry("seeds_file", "--seeds"),
            Map.entry("output.dir", "--output"),
            Map.entry("fetch.headers", "--header"),
            Map.entry("render.mode", "--render"),
            Map.entry("dedup.pages", "--skip-duplicates"),
            Map.entry("scope.check_external", "--external"));

    private static final Map<String, String> COMMANDS = Map.of(
            "fetch|scrape|spider|runspider|start|run|download|mirror", "crawl",
            "continue", "resume",
            "update|refresh", "recrawl",
            "stats|info", "status",
            "diff", "changes");

    private UsageAdvice() {}

    static String of(UnmatchedArgumentException error) {
        CommandSpec command = error.getCommandLine().getCommandSpec();
        Optional<String> flag = error.getUnmatched().stream()
                .filter(word -> word.matches("(?s)-.+"))
                .findFirst();
        String first = error.getUnmatched().get(0);
        if (!command.subcommands().isEmpty() && !first.startsWith("-")) {
            return "unknown command"
                    + (first.matches("[\\w-]+")
                            ? " " + first + didYouMean(commandFor(first, command))
                            : "; to crawl a URL, use: " + Shell.program() + " crawl URL");
        }
        if (flag.isEmpty()) {
            return command.name() + " takes no further "
                    + (first.contains("://")
                            ? "URL; to crawl one, use: " + Shell.program() + " crawl URL"
                            : "word; put a value that holds spaces in quotes");
        }
        String typed = flag.get().split("[^\\w.-]", 2)[0];
        // After one dash, a value may follow the letter at once.
        boolean isWord = typed.startsWith("--")
                || LETTERS.containsKey(typed)
                || command.findOption("-" + typed) != null
                || SettingNames.meaning(typed).isPresent();
        String name = isWord ? typed : flag.get().substring(0, 2);
        return "unknown flag " + name + advice(LETTERS.getOrDefault(name, name.replaceFirst("^-+", "")), command);
    }

    private static String advice(String name, CommandSpec command) {
        if (!command.subcommands().isEmpty()) {
            return "; flags come after the command";
        }
        List<String> flags = command.optionsMap().keySet().stream()
                .filter(flag -> flag.startsWith("--"))
                .toList();
        if (flags.contains("--set") && !flags.contains("--" + name)) {
            Optional<String> known = lookUp(name, HABITS)
                    .map(habit -> "; " + habit)
                    .or(() -> SettingNames.meaning(name).map(key -> forSetting(key, flags)));
            if (known.isPresent()) {
                return known.get();
            }
        }
        return didYouMean(SettingNames.nearest(name.replace('.', '-'), flags));
    }

    private static String forSetting(String key, List<String> flags) {
        String flag = FLAGS.getOrDefault(
                key, "--" + key.substring(key.indexOf('.') + 1).replace('_', '-'));
        return flags.contains(flag)
                ? didYouMean(Optional.of(flag))
                : "; the setting is " + key + ", as in --set " + Shell.quoted(SettingNames.example(key));
    }

    private static Optional<String> commandFor(String word, CommandSpec parent) {
        return lookUp(word, COMMANDS)
                .filter(parent.subcommands()::containsKey)
                .or(() -> SettingNames.nearest(word, parent.subcommands().keySet()));
    }

    private static Optional<String> lookUp(String word, Map<String, String> byPattern) {
        return byPattern.entrySet().stream()
                .filter(entry -> word.matches(entry.getKey()))
                .map(Map.Entry::getValue)
                .findAny();
    }

    private static String didYouMean(Optional<String> word) {
        return word.map(meant -> "; did you mean " + meant + "?").orElse("");
    }
}
