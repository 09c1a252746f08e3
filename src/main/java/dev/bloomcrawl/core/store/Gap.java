package dev.bloomcrawl.core.store;

import dev.bloomcrawl.core.store.Totals.Count;

/**
 * A way in which a URL's content falls short. It is kept with the URL, so that a pass which gets a 304 for it, or does
 * not ask for it, still counts it. The store keeps these by ordinal.
 */
public enum Gap {
    TRUNCATED(Count.TRUNCATED, "a limit or a failure cut it short"),
    SHELL(Count.SHELLS, "its scripts seem to build its content or to show more, and the crawl does not render"),
    FAILED_REQUESTS(Count.PAGES_WITH_MISSES, "some requests of its scripts were refused or failed"),
    NO_TEXT(Count.WITHOUT_TEXT, "it is a PDF without text, such as a scan"),
    STALE(Count.STALE, "that answer is no proof that it is gone, so the exports keep its content from an earlier pass"),
    LOGIN(Count.LOGINS, "it asks for a login, so what is behind that was not read"),
    NOT_SAMPLED(
            Count.NOT_SAMPLED,
            "it has scripts, but was read without the browser, as the samples of its kind had gained nothing from that"),
    NOT_PRESSED(
            Count.NOT_PRESSED,
            "it has a button that may show more, which only render.click presses: it sends a form, does not say what it does, or the crawl is signed in"),
    NOT_SCROLLED(Count.NOT_SCROLLED, "it shows more when it is scrolled, which takes render.scroll"),
    SCREENSHOT_CUT(Count.SCREENSHOTS_CUT, "its screenshot is missing, or shows only its top"),
    NOT_KEPT(Count.NOT_KEPT, "scope.keep does not match it, so it was read only for its links"),
    LOST_FIELD(Count.LOST_FIELDS, "a field of output.extract that it had in an earlier pass no longer matches"),
    UNREAD_NUMBER(Count.UNREAD_NUMBERS, "a field's text had no number, several, or one that reads in two ways");

    public final Count count;

    /** What {@code why} says of it. */
    public final String explanation;

    Gap(Count count, String explanation) {
        this.count = count;
        this.explanation = explanation;
    }
}
