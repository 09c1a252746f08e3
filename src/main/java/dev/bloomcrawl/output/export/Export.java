package dev.bloomcrawl.output.export;

import dev.bloomcrawl.base.url.BoundedRegex;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import dev.bloomcrawl.output.site.Omission;
import dev.bloomcrawl.output.site.SiteEntry;
import dev.bloomcrawl.pipeline.page.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
     * @param match if it is not null, only the URLs in which it is found are wanted
     * @param omissions takes what the export leaves out
     */
    record Source(
            CurrentSite site,
            Path scratch,
            @Nullable Path file,
            @Nullable Pattern match,
            Omissions omissions) {
        public Source(CurrentSite site, Path scratch, @Nullable Path file) {
            this(site, scratch, file, null, new Omissions());
        }

        /** Returns why the user wants a URL in no format, or null. */
        @Nullable
        Omission narrowing(SiteEntry page) {
            if (!records().policy.keeps(page.url())) {
                return Omission.NOT_KEPT;
            }
            return match == null || BoundedRegex.find(match, page.url()) ? null : Omission.NOT_MATCHED;
        }

        public CrawlRecords records() {
            return site.records;
        }

        /**
         * Visits the pages that are in the export, counts the others, and returns the sum of what the visitor counted.
         *
         * @param omission gives the reason to leave a page out, or null
         */
        long forEachPage(Function<SiteEntry, @Nullable Omission> omission, IOFunction<SiteEntry, Integer> visitor)
                throws IOException {
            try (Stream<SiteEntry> pages = pages(omission)) {
                return pages.mapToLong(page -> Uncheck.apply(visitor, page)).sum();
            }
        }

        /** Returns the pages that are in the export, and counts the others as it passes them. The caller closes the stream. */
        Stream<SiteEntry> pages(Function<SiteEntry, @Nullable Omission> omission) {
            return site.entries().filter(page -> {
                Omission narrowed = narrowing(page);
                Omission reason = narrowed != null ? narrowed : omission.apply(page);
                if (reason != null || page.record().keepsContent()) {
                    omissions.add(page, reason);
                }
                return reason == null;
            });
        }
    }

    /** Throws a {@link ConfigException}, before anything is written, if the crawl kept nothing to export from. */
    default void check(Source source) throws IOException {}

    /** Writes it, and returns what it wrote in a few words, such as "12 URLs". */
    String write(Source source, OutputStream out) throws IOException;

    /** Returns what to tell the user once it is written, apart from the gaps. */
    default List<String> remarks(Source source) {
        return source.omissions().remarks();
    }

    /** Returns why a page is not in an export of Markdown, or null if it is. */
    static @Nullable Omission fromMarkdown(SiteEntry page) {
        Omission reason = page.omissions().fromContent();
        return reason == null && !page.record().has(Field.MARKDOWN) ? Omission.NO_MARKDOWN : reason;
    }

    /** Refuses a crawl that has no Markdown. */
    static void requireMarkdown(Source source) throws IOException {
        boolean[] found = {false};
        source.records().forEachLine(line -> found[0] |= line.has(Field.MARKDOWN_FILE));
        if (!found[0]) {
            throw new ConfigException("this crawl has no Markdown to export; "
                    + (source.records().settings().output().markdown()
                            ? "output.markdown is on now, so run recrawl"
                            : "run recrawl with --set output.markdown=true"));
        }
    }
}
