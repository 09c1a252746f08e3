package dev.bloomcrawl.parse;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kinds of body that a crawler treats differently. */
public enum ContentKind {
    HTML,
    XHTML,
    /** XML of some kind, which may turn out to be XHTML. */
    XML,
    /** The type is missing or meaningless, so the bytes must tell. */
    UNKNOWN,
    /** Pictures, sound, video and fonts: never a page or a sitemap. */
    MEDIA,
    OTHER;

    private static final Set<String> MEANINGLESS = Set.of("unknown/unknown", "application/unknown", "*/*");
    private static final Set<String> MEDIA_TYPES = Set.of("image", "audio", "video", "font");
    private static final Pattern HTML_ELEMENT =
            Pattern.compile("<(?:!doctype\\s+)?html[\\s>]", Pattern.CASE_INSENSITIVE);
    private static final Pattern MARKUP = Pattern.compile("\\s*+<[a-zA-Z!]");

    /** Judges by the Content-Type header alone. */
    public static ContentKind of(@Nullable String contentType) {
        String type = essence(contentType);
        if (type == null || type.indexOf('/') < 0 || MEANINGLESS.contains(type)) {
            return UNKNOWN;
        }
        return switch (type) {
            case "text/html" -> HTML;
            case "application/xhtml+xml", "application/vnd.wap.xhtml+xml" -> XHTML;
            case "text/xml", "application/xml" -> XML;
            default -> MEDIA_TYPES.contains(type.substring(0, type.indexOf('/'))) ? MEDIA : OTHER;
        };
    }

    /** Returns the media type in lower case and without parameters, however sloppily they are attached. */
    public static @Nullable String essence(@Nullable String contentType) {
        if (contentType == null) {
            return null;
        }
        int start = contentType.startsWith("\"") || contentType.startsWith("'") ? 1 : 0;
        int end = start;
        while (end < Math.min(contentType.length(), 255) && ";,: \t\"'".indexOf(contentType.charAt(end)) < 0) {
            end++;
        }
        return end == start ? null : contentType.substring(start, end).toLowerCase(Locale.ROOT);
    }

    public boolean isPage() {
        return this == HTML || this == XHTML;
    }

    /** Returns whether {@link #refine} could make a page of it. */
    public boolean isInDoubt() {
        return this == XML || this == UNKNOWN;
    }

    /** Settles a doubt from the body's first bytes. */
    public ContentKind refine(byte[] start) {
        String text = isInDoubt() ? Charsets.preview(start) : "";
        if (HTML_ELEMENT.matcher(text).find() && SitemapKind.of(start) == null) {
            return this == XML ? XHTML : HTML;
        }
        return this == UNKNOWN && MARKUP.matcher(text).lookingAt() && SitemapKind.of(start) == null ? HTML : this;
    }
}
