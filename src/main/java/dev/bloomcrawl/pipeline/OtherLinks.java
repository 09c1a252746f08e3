package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import dev.bloomcrawl.pipeline.parse.LinkHeaders;
import dev.bloomcrawl.pipeline.parse.ModuleImports;
import dev.bloomcrawl.pipeline.parse.TreeNeed;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What an answer refers to besides HTML and CSS: in its Link headers, as an SVG file, or as a script. */
final class OtherLinks {
    private static final Visit.Key<HtmlPage> DRAWING = new Visit.Key<>("drawing");

    private OtherLinks() {}

    /** Passes on its links, each with its reference as written, and returns false if a limit left some out. */
    static boolean forEachLink(Visit visit, BiConsumer<WebUrl, String> sink) {
        LinkHeaders headers = visit.linkHeaders();
        HtmlPage drawing = drawingOf(visit);
        boolean whole = headers == null || headers.forEachLink(sink);
        return (drawing == null || drawing.forEachLinkAsWritten(sink)) && whole;
    }

    /** Returns what its links say of their targets, by reference as written. What a page itself says of one comes first. */
    static Map<String, Hint> withHints(Visit visit, Map<String, Hint> ofPage) {
        LinkHeaders headers = visit.linkHeaders();
        if (headers == null) {
            return ofPage;
        }
        Map<String, Hint> hints = new HashMap<>(headers.hints());
        hints.putAll(ofPage);
        return hints;
    }

    /** Passes on what it embeds or imports, and returns false if a limit left some out. */
    static boolean forEachAsset(Visit visit, Consumer<WebUrl> sink) {
        // An outward page is only checked.
        LinkHeaders headers = visit.own || visit.entry.kind().isEmbedded() ? visit.linkHeaders() : null;
        boolean whole = headers == null || headers.forEachAsset(sink);
        if (ContentKind.isScript(visit.response.contentType())) {
            return ModuleImports.read(bodyOf(visit), visit.entry.url(), sink) && whole;
        }
        HtmlPage drawing = drawingOf(visit);
        return (drawing == null || drawing.forEachAsset(sink)) && whole;
    }

    /** An SVG file is read as XHTML is. It is no page, so no other step reads it. */
    private static @Nullable HtmlPage drawingOf(Visit visit) {
        String type = visit.response.contentType();
        if (visit.html() == null
                && visit.get(DRAWING) == null
                && ContentKind.isSvg(type)
                && visit.response.body().length() > 0) {
            ByteBuffer body = bodyOf(visit);
            // Most drawings link to nothing, and need no tree. UTF-16 would hide the word.
            String text = StandardCharsets.ISO_8859_1.decode(body.duplicate()).toString();
            if (!visit.policy.settings.scope().assets() && !text.contains("href") && text.indexOf(0) < 0) {
                return null;
            }
            HtmlPage.Options options = new HtmlPage.Options(
                    visit.policy.agent, visit.policy.settings.scope().assets(), false, TreeNeed.NONE);
            visit.put(
                    DRAWING,
                    visit.guarded(() -> HtmlPage.read(
                            body,
                            ContentKind.XHTML,
                            type,
                            visit.entry.url(),
                            options,
                            visit.response.body().memory())));
        }
        return visit.get(DRAWING);
    }

    private static ByteBuffer bodyOf(Visit visit) {
        return visit.response.body().load(visit.policy.settings.limits().maxBody());
    }
}
