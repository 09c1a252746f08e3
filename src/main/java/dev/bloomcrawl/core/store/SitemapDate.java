package dev.bloomcrawl.core.store;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The {@code lastmod} that a sitemap gave for a URL.
 *
 * @param text as the sitemap wrote it
 * @param firstPass the pass since which it has been the same
 * @param lastPass the latest pass that read it
 */
public record SitemapDate(String text, long firstPass, long lastPass) {
    /** From midnight in UTC until that day has ended in every time zone. */
    private static final Duration LONGEST_DAY = Duration.ofHours(36);

    public static MetadataKey keyOf(Fingerprint url) {
        return Topic.SITEMAP_DATE.of(url.hex());
    }

    public static @Nullable SitemapDate parse(@Nullable String saved) {
        if (saved == null) {
            return null;
        }
        String[] fields = saved.split(" ", 3);
        return new SitemapDate(fields[2], Long.parseLong(fields[0]), Long.parseLong(fields[1]));
    }

    public String save() {
        return firstPass + " " + lastPass + " " + text;
    }

    /**
     * Returns whether a request is sure to have seen every edit that this date stands for. A date without a time stands for a whole
     * day, so a page that was fetched on that day may have been edited again.
     */
    public boolean isCoveredBy(long pass, Instant fetchedAt) {
        return pass >= firstPass && !fetchedAt.isBefore(end());
    }

    private Instant end() {
        try {
            if (text.matches(".*T(?!00:00(?::00[.0]*)?[Z+-]).*(?:Z|[+-]\\d\\d:\\d\\d)")) {
                return OffsetDateTime.parse(text).toInstant();
            }
            return LocalDate.parse(text.substring(0, Math.min(10, text.length())))
                    .atStartOfDay(ZoneOffset.UTC)
                    .toInstant()
                    .plus(LONGEST_DAY);
        } catch (DateTimeException unreadable) {
            return Instant.MAX;
        }
    }
}
