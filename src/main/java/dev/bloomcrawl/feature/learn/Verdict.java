package dev.bloomcrawl.feature.learn;

/** What one sample says of its family. The store keeps these by name. */
enum Verdict {
    /** It has content that the site had not shown. */
    NEW_PAGE("gave a page"),
    /** It shows little or nothing new, but too little speaks against it. It only ends a row of barren samples. */
    PLAIN("gave a page"),
    /** It is a variant or a plain path that shows nothing new, or redirects to what is known. It may still be some page's only address. */
    NOTHING_NEW("showed nothing new"),
    /** The same, and its text is that of an earlier page. */
    COPY("had the text of an earlier page"),
    NOINDEX("were noindex, with no new passage"),
    LOGIN("led to a login"),
    DATA("were data for programs, and no pages");

    /** Completes the sentence "Its samples ...". */
    final String words;

    Verdict(String words) {
        this.words = words;
    }

    /** Returns whether the site itself has not said that the sample is no page. */
    boolean isGuess() {
        return this == NOTHING_NEW || this == COPY;
    }

    boolean isBarren() {
        return this != NEW_PAGE && this != PLAIN;
    }
}
