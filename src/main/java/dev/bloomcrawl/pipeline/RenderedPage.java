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
 * @param headingIds the ids of its headings, escaped as in a URL
 * @param isEmpty it still has next to no text
 * @param cut it was still growing when the time for scrolling ran out
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record RenderedPage(
        Body html,
        String url,
        List<String> navigations,
        Set<String> headingIds,
        boolean isEmpty,
        boolean cut,
        boolean formWasFilled,
        byte @Nullable [] screenshot)
        implements AutoCloseable {
    @Override
    public void close() {
        html.close();
    }
}
