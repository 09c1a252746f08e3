package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.url.BoundedRegex;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.time.Instant;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses the known URLs that a new pass asks for again. A URL must meet every condition.
 *
 * @param match found anywhere in the URL
 * @param fetchedBefore when its latest line was fetched
 * @param failedOnly only those with an error, a bot check, or a status of 400 or more
 */
public record RecrawlFilter(Pattern match, Instant fetchedBefore, boolean failedOnly, Mode mode) {
    private static final Logger LOG = LoggerFactory.getLogger(RecrawlFilter.class);

    /** What becomes of the URLs that meet the conditions. */
    public enum Mode {
        /** All are asked for. */
        FULL,
        /** Those that a sitemap calls unchanged are left out, as {@link QuickPass} decides. */
        QUICK,
        /** Their saved bodies are read in the place of a request. */
        OFFLINE
    }

    public static RecrawlFilter all() {
        return all(Mode.FULL);
    }

    public static RecrawlFilter all(Mode mode) {
        return new RecrawlFilter(Pattern.compile(""), Instant.MAX, false, mode);
    }

    /** Reads the conditions. The mode is saved apart from them. */
    static RecrawlFilter parse(String saved) {
        String[] fields = saved.split(" ", 3);
        return new RecrawlFilter(
                Pattern.compile(fields[2]), Instant.parse(fields[0]), Boolean.parseBoolean(fields[1]), Mode.FULL);
    }

    String save() {
        return fetchedBefore + " " + failedOnly + " " + match.pattern();
    }

    boolean includes(PageRecord line) {
        return (!failedOnly || line.isBroken() || line.isFailed())
                && line.fetchedAt().isBefore(fetchedBefore)
                && matches(line.url());
    }

    /** A URL that is too much for the pattern is included: one request too many is better than a stale page. */
    private boolean matches(String url) {
        try {
            return BoundedRegex.find(match, url);
        } catch (BoundedRegex.TooCostly e) {
            LOG.warn("{} is asked for again, as {}", url, e.getMessage());
            return true;
        }
    }
}
