package dev.bloomcrawl.pipeline.parse;

import dev.bloomcrawl.base.url.WebUrl;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How much of a page's URL goes into the Referer of what it embeds (W3C Referrer Policy). A laxer policy counts as the default. */
public enum ReferrerPolicy {
    /** The whole URL to its own origin, and only the origin to others. */
    DEFAULT("strict-origin-when-cross-origin origin-when-cross-origin no-referrer-when-downgrade unsafe-url"),
    ORIGIN("strict-origin origin"),
    SAME_ORIGIN("same-origin"),
    NONE("no-referrer never");

    private static final int LONGEST = 4096;

    private final String labels;

    ReferrerPolicy(String labels) {
        this.labels = " " + labels + " ";
    }

    /** Returns the last policy that is known in a list with commas, or else the one given. */
    public static @Nullable ReferrerPolicy lastIn(String list, @Nullable ReferrerPolicy otherwise) {
        ReferrerPolicy last = otherwise;
        for (String label : list.toLowerCase(Locale.ROOT).split(",", -1)) {
            for (ReferrerPolicy policy : values()) {
                last = policy.labels.contains(" " + label.strip() + " ") ? policy : last;
            }
        }
        return last;
    }

    /** Returns the Referer for a request, or null if it gets none. Nothing goes from https to http. */
    public @Nullable WebUrl referer(WebUrl from, WebUrl to) {
        boolean sameOrigin = from.hasOriginOf(to);
        if (this == NONE || (this == SAME_ORIGIN && !sameOrigin) || (from.isHttps() && !to.isHttps())) {
            return null;
        }
        return sameOrigin && this != ORIGIN && from.toString().length() <= LONGEST
                ? from.withoutRoute()
                : WebUrl.restore(from.origin() + "/");
    }
}
