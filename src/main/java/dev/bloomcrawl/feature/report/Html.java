package dev.bloomcrawl.feature.report;

import static java.util.stream.Collectors.joining;

import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.base.url.ReadableUrls;
import java.text.Bidi;
import java.util.Locale;
import java.util.stream.Stream;

/** Builds HTML. Text can enter only by being escaped, so nothing from the web can act as markup. */
record Html(String markup) {
    static Html text(String text) {
        return new Html(PlainText.oneLine(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;"));
    }

    /** Fills each {@code %s} of a template with markup, or with anything else as text. */
    @SuppressWarnings("AnnotateFormatMethod")
    static Html of(String template, Object... parts) {
        return new Html(String.format(
                Locale.ROOT,
                template,
                Stream.of(parts)
                        .map(part -> (part instanceof Html html ? html : text(part.toString())).markup())
                        .toArray()));
    }

    static Html join(Stream<Html> parts) {
        return new Html(parts.map(Html::markup).collect(joining("\n")));
    }

    static Html link(String url) {
        String readable = ReadableUrls.of(url);
        String shown = readable.length() > 200 ? readable.substring(0, 200) + "…" : readable;
        return url.matches("https?://.*") ? of("<a href=\"%s\">%s</a>", url, inOrder(shown)) : inOrder(shown);
    }

    /** Sets each part of a URL apart. Otherwise parts in a right-to-left script, and the numbers after them, change places. */
    private static Html inOrder(String url) {
        return Bidi.requiresBidi(url.toCharArray(), 0, url.length())
                ? new Html(Stream.of(url.split("(?=[/?#&=])|(?<=[/?#&=])"))
                        .map(part -> of("<bdi>%s</bdi>", part).markup())
                        .collect(joining()))
                : text(url);
    }
}
