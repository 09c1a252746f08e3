package dev.bloomcrawl.core.store;

import org.jspecify.annotations.Nullable;

/**
 * A family of URLs that bring no new page, as the summary names it.
 *
 * @param urls how many of them are held
 */
public record HeldFamily(long urls, String words) {
    /** Takes what {@link #toString} gave, or nothing. */
    public static HeldFamily parse(@Nullable String note) {
        String[] parts = (note == null || note.isEmpty() ? "0 " : note).split(" ", 2);
        return new HeldFamily(Long.parseLong(parts[0]), parts[1]);
    }

    /** Sets each family's count to zero. For when all their URLs are released. */
    public static void forgetAll(Store store, CommitLog log) {
        store.forEachMetadata(
                MetadataKey.Topic.HELD_FAMILY, (name, note) -> log.put(MetadataKey.Topic.HELD_FAMILY.of(name), ""));
    }

    @Override
    public String toString() {
        return urls + " " + words;
    }
}
