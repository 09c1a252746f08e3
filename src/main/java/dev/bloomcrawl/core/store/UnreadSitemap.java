package dev.bloomcrawl.core.store;

import org.jspecify.annotations.Nullable;

/**
 * The stored record of a sitemap that was not read in full. The next pass asks for it again.
 *
 * @param depth the number of indexes above it
 */
public record UnreadSitemap(int depth, String cause) {
    /** Returns null for a value that is missing or was cleared. */
    public static @Nullable UnreadSitemap parse(@Nullable String note) {
        int space = note == null ? -1 : note.indexOf(' ');
        return note == null || space < 0
                ? null
                : new UnreadSitemap(Integer.parseInt(note.substring(0, space)), note.substring(space + 1));
    }

    public String save() {
        return depth + " " + cause;
    }
}
