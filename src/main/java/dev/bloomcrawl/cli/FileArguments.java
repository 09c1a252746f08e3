package dev.bloomcrawl.cli;

import dev.bloomcrawl.model.ConfigException;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Refuses a file's name where a command takes a seed or a directory. */
final class FileArguments {
    /** None of these ends a host name. */
    private static final String TYPES = "txt|csv|tsv|xlsx?|jsonl?|ndjson|jl|ya?ml|xml|html?|pdf|log|warc|wacz|gz";

    private static final Pattern NO_HOST = Pattern.compile("(?i)[^:/?#]*\\.(" + TYPES + ")");
    private static final Pattern NO_DIRECTORY = Pattern.compile("(?i).*\\.(" + TYPES + "|md|zip)");

    private FileArguments() {}

    static void refuseAsSeeds(List<String> urls) {
        for (String url : urls) {
            if (NO_HOST.matcher(url).matches()
                    || (url.matches("(?i)[^:]*\\.(txt|csv|tsv|ya?ml)") && new File(url).isFile())) {
                throw new ConfigException(
                        url
                                + " is a file's name; give a list of seeds with -s, settings with -c, and the crawl's directory with -o");
            }
        }
    }

    /**
     * Returns the directory that -o names. One that exists, ends in a slash or is named after a seed's host is meant as one.
     *
     * @param toGetAFile what to do for a single file instead
     */
    static Path directory(String output, List<String> seeds, String toGetAFile) {
        boolean isStream = output.equals("-") || output.equals("/dev/stdout");
        File file = new File(output);
        Pattern ofThatHost =
                Pattern.compile("(?i)(https?://)?([\\w.-]+\\.)?" + Pattern.quote(file.getName()) + "([:/].*)?");
        if ((isStream || NO_DIRECTORY.matcher(output).matches())
                && !file.isDirectory()
                && seeds.stream().noneMatch(ofThatHost.asMatchPredicate())) {
            throw new ConfigException("-o takes a directory, and "
                    + (isStream
                            ? "not standard output"
                            : output + " looks like a file (write " + output + "/ if it is none)")
                    + "; " + toGetAFile);
        }
        return file.toPath();
    }

    /** The same for a command whose results {@code export} can write. */
    static Path crawlDirectory(String output, List<String> seeds) {
        String format =
                output.matches("(?i).*\\.(csv|tsv|xlsx?)") ? "csv" : output.matches("(?i).*\\.wacz") ? "wacz" : "jsonl";
        return directory(
                output,
                seeds,
                "get prints one page; for more, crawl into one, and then run: " + Shell.program() + " export DIR "
                        + format + (output.endsWith("." + format) ? " -o " + Shell.quoted(output) : ""));
    }
}
