package dev.bloomcrawl.engine;

import org.jspecify.annotations.Nullable;

/**
 * The stored note on a sitemap that was not read in full. The next pass asks for it again.
 *
 * @param depth the number of indexes above it
 */
record UnreadSitemap(int depth, String cause) {
    /** Returns null for a note that is missing or was cleared. */
    static @Nullable UnreadSitemap parse(@Nullable String note) {
        int space = note == null ? -1 : note.indexOf(' ');
        return note == null || space < 0
                ? null
                : new UnreadSitemap(Integer.parseInt(note.substring(0, space)), note.substring(space + 1));
    }

    String save() {
        return depth + " " + cause;
    }
}
