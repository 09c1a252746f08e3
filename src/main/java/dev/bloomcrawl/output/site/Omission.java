package dev.bloomcrawl.output.site;

/** Why a URL is not in an export. */
public enum Omission {
    /** An outward link, or a file that a page embeds. It is not counted. */
    NOT_OWN(""),
    NOT_KEPT("not matched by scope.keep"),
    NOT_MATCHED("not matched by --match"),
    GONE("gone (404 or 410)"),
    REDIRECT("redirected"),
    FAILED("failed or refused, with no earlier content"),
    NOT_A_PAGE("neither a page nor a document that was read"),
    COPY("with the content of a page that is in"),
    /** A copy whose words were left out, and whose original never got a good line. */
    ORIGINAL_LOST("skipped as a copy of a page that then failed"),
    NOINDEX("marked noindex"),
    OTHER_CANONICAL("with another canonical URL"),
    NO_MARKDOWN("fetched without output.markdown"),
    UNFIT_URL("with a URL that the format cannot hold");

    private final String words;

    Omission(String words) {
        this.words = words;
    }

    /** Returns the words that follow a count of URLs. */
    public String words() {
        return words;
    }

    /** Returns whether content is missing, which another pass may bring. */
    public boolean isGap() {
        return this == FAILED || this == ORIGINAL_LOST || this == NO_MARKDOWN;
    }
}
