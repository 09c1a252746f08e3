package dev.bloomcrawl.export;

import dev.bloomcrawl.inspect.CrawlRecords;
import dev.bloomcrawl.inspect.CurrentPage;
import dev.bloomcrawl.model.ConfigException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** A format of the {@code export} command that makes one file. */
public interface Export {
    /**
     * What an export works from.
     *
     * @param scratch a folder for what does not fit in memory
     * @param file where the user wants it, or null for standard output
     */
    record Source(
            CrawlRecords records, Path scratch, @Nullable Path file) {}

    /** Throws a {@link ConfigException}, before anything is written, if the crawl kept nothing to export from. */
    default void check(Source source) throws IOException {}

    /** Writes it, and returns what it wrote in a few words, such as "12 URLs". */
    String write(Source source, OutputStream out) throws IOException;

    /** Visits each current page, and returns the sum of what the visitor counted. */
    static long forEachPage(Source source, IOFunction<CurrentPage, Integer> visitor) throws IOException {
        long[] count = {0};
        source.records().forEachCurrent(page -> count[0] += Uncheck.apply(visitor, page));
        return count[0];
    }

    /** Refuses a crawl that has no Markdown. */
    static void requireMarkdown(Source source) throws IOException {
        boolean isOn = source.records().settings().output().markdown();
        if (forEachPage(source, page -> page.fields().containsKey("markdown") ? 1 : 0) == 0) {
            throw new ConfigException("this crawl has no Markdown to export; "
                    + (isOn
                            ? "output.markdown is on now, so run recrawl"
                            : "run recrawl with --set output.markdown=true"));
        }
    }
}
