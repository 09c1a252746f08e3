package dev.bloomcrawl.engine;

import dev.bloomcrawl.output.PageLine;
import java.time.Instant;
import java.util.regex.Pattern;

/**
 * Which known URLs a new pass asks for again. A URL must meet every condition.
 *
 * @param match found anywhere in the URL
 * @param fetchedBefore when its latest line was fetched
 * @param failedOnly only those with an error, or a status of 400 or more
 */
public record Selection(Pattern match, Instant fetchedBefore, boolean failedOnly) {
    public static Selection all() {
        return new Selection(Pattern.compile(""), Instant.MAX, false);
    }

    static Selection parse(String saved) {
        String[] fields = saved.split(" ", 3);
        return new Selection(Pattern.compile(fields[2]), Instant.parse(fields[0]), Boolean.parseBoolean(fields[1]));
    }

    String save() {
        return fetchedBefore + " " + failedOnly + " " + match.pattern();
    }

    boolean includes(PageLine line) {
        return (!failedOnly || line.isBroken())
                && line.fetchedAt().isBefore(fetchedBefore)
                && match.matcher(line.url()).find();
    }
}
