package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.fetch.Body;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A page as its scripts left it.
 *
 * @param html in UTF-8, with open shadow roots in place. It is cut if it is too long
 * @param url its address by then, which a script may have changed
 * @param navigations where it tried to go, or to open a window
 * @param cookies as Set-Cookie headers, those that its scripts set. They are looked for only after a navigation or a login
 * @param headingIds the ids of its headings, escaped as in a URL
 * @param hadNamedButton something in it matched {@code render.click}
 * @param unfinished why it was read before it was done, if it was
 * @param thrown the first error that its scripts did not catch, or the empty string
 * @param typedFields the names of the login's fields that it took
 */
public record RenderedPage(
        Body html,
        String url,
        List<String> navigations,
        List<String> cookies,
        Set<String> headingIds,
        Content content,
        More more,
        boolean hadNamedButton,
        @Nullable String unfinished,
        String thrown,
        Set<String> typedFields,
        @Nullable Screenshot screenshot)
        implements AutoCloseable {
    /** The attribute on each element that a style sheet hides. */
    public static final String HIDDEN_MARK = "data-bloomcrawl-hidden";

    /** The attribute on each element that is hidden until a control on the page shows it. */
    public static final String REVEALED_MARK = "data-bloomcrawl-revealed";

    /** What it shows, apart from its menus and footer. */
    public enum Content {
        BLANK,
        ONLY_MENUS,
        /** A word such as "Loading", or a spinner. */
        PLACEHOLDER,
        /** Next to no text. That may be all that it has. */
        LITTLE,
        FULL;

        public boolean isBuilt() {
            return this == LITTLE || this == FULL;
        }
    }

    /** What a visitor could reach on it, and the crawl did not. */
    public enum More {
        NONE,
        /** It was still growing when its time ran out. */
        CUT,
        BEHIND_A_BUTTON,
        ON_SCROLLING
    }

    /** A picture of the page, or only of its top if it is cut. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    public record Screenshot(byte[] png, boolean isCut) {}

    @Override
    public void close() {
        html.close();
    }
}
