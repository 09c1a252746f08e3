package dev.bloomcrawl.feature.learn;

/** What one sample says of its family. The store keeps these by name. */
enum Verdict {
    /** It has content that the site had not shown. */
    NEW_PAGE("gave a page"),
    /** It shows nothing new, but it asks to be indexed and is no variant of the page that links to it. */
    PLAIN("gave a page"),
    /** It is a variant or a plain path that shows nothing new, or redirects to what is known. It may still be some page's only address. */
    NOTHING_NEW("showed nothing new"),
    NOINDEX("were noindex, with no new passage"),
    LOGIN("led to a login"),
    DATA("were data for programs, and no pages");

    /** Completes the sentence "Its samples ...". */
    final String words;

    Verdict(String words) {
        this.words = words;
    }

    boolean isBarren() {
        return this != NEW_PAGE && this != PLAIN;
    }
}
