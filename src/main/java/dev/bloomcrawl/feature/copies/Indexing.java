package dev.bloomcrawl.feature.copies;

/**
 * What a page says about being indexed. It decides whether a later copy takes the original's place.
 *
 * @param own the fingerprint of its URL, in hex
 * @param canonical that of the URL which it names as canonical, or its own
 */
public record Indexing(String own, String canonical, boolean noindex) {
    /** Returns whether it says nothing, as most pages do. */
    boolean isPlain() {
        return !noindex && canonical.equals(own);
    }

    boolean outranks(Indexing original) {
        return !noindex && (original.noindex || (original.canonical.equals(own) && canonical.equals(own)));
    }
}
