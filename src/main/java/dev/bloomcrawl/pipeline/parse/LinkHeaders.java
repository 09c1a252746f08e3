package dev.bloomcrawl.pipeline.parse;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A response's {@code Link} headers (RFC 8288). Each link in them means what a {@code link} element with its parameters does. */
public final class LinkHeaders {
    private final PageMarkup markup = new PageMarkup("");
    private final WebUrl url;

    /** Takes the URL that was asked for. A page's {@code base} does not apply to its headers. */
    public LinkHeaders(List<String> values, WebUrl url) {
        this.url = url.withoutRoute();
        for (String value : values) {
            for (HeaderReader reader = new HeaderReader(value); reader.skipPast('<'); ) {
                String target = reader.until(">");
                if (reader.skipPast('>')) {
                    add(target, reader.parameters(";,"));
                }
            }
        }
    }

    public @Nullable WebUrl canonical() {
        return markup.canonical == null ? null : url.resolve(markup.canonical);
    }

    /** Passes on the links, each with its reference as written, and returns false if a limit left some out. */
    public boolean forEachLink(BiConsumer<WebUrl, String> sink) {
        return HtmlPage.resolveAll(markup.references, url, Encoding.UTF_8, sink);
    }

    /** Returns what the links say of their targets, by reference as written. */
    public Map<String, Hint> hints() {
        return markup.hintsByReference();
    }

    /** Passes on what they embed, and returns false if a limit left some out. */
    public boolean forEachAsset(Consumer<WebUrl> sink) {
        return HtmlPage.resolveAll(markup.assets, url, Encoding.UTF_8, (link, reference) -> sink.accept(link));
    }

    private void add(String target, Map<String, String> parameters) {
        // With an anchor, it may be a link from another resource.
        if (parameters.containsKey("anchor") && !url.equals(url.resolve(parameters.get("anchor")))) {
            return;
        }
        parameters.put("href", target);
        markup.element("link", parameters::get, false, false);
        Assets.collectFromLink(parameters::get, markup::asset);
    }
}
