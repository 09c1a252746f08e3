package dev.bloomcrawl.pipeline.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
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

    /** A type is asked for many times a page, and is nearly always this. */
    private static final String USUAL = "text/html";

    private static final Set<String> MEANINGLESS = Set.of("unknown/unknown", "application/unknown", "*/*");
    private static final Set<String> MEDIA_TYPES = Set.of("image", "audio", "video", "font");
    private static final Pattern HTML_ELEMENT =
            Pattern.compile("<(?:!doctype\\s+)?html[\\s>]", Pattern.CASE_INSENSITIVE);
    private static final Pattern FIRST_ELEMENT =
            Pattern.compile("(?s)(?:[^<]++|<!--.*?-->|<[?!][^>]*+>){0,40}+<([\\w:.-]++)");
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
        if (contentType.startsWith(USUAL)
                && (contentType.length() == USUAL.length() || contentType.charAt(USUAL.length()) == ';')) {
            return USUAL;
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
        // Other XML, such as an oEmbed answer, may have an element of that name inside.
        Matcher first = FIRST_ELEMENT.matcher(text);
        boolean isOtherXml = this == XML && first.lookingAt() && !first.group(1).equalsIgnoreCase("html");
        if (!isOtherXml && HTML_ELEMENT.matcher(text).find() && SitemapKind.of(start) == null) {
            return this == XML ? XHTML : HTML;
        }
        return this == UNKNOWN && MARKUP.matcher(text).lookingAt() && SitemapKind.of(start) == null ? HTML : this;
    }

    public static boolean isCss(@Nullable String contentType) {
        return "text/css".equals(essence(contentType));
    }

    public static boolean isSvg(@Nullable String contentType) {
        return "image/svg+xml".equals(essence(contentType));
    }

    public static boolean isScript(@Nullable String contentType) {
        String type = String.valueOf(essence(contentType));
        return type.endsWith("javascript") || type.endsWith("ecmascript");
    }

    public static boolean isMarkdown(@Nullable String contentType) {
        return "text/markdown".equals(essence(contentType)) || "text/x-markdown".equals(essence(contentType));
    }

    /** Servers label PDFs with any type, so only the bytes count. */
    public static boolean isPdf(byte[] start) {
        return new String(start, 0, Math.min(start.length, 64), ISO_8859_1).matches("(?s)[^<\\w]*%PDF-\\d.*");
    }

    /** Returns whether a body is a PDF, plain text or Markdown, by its type and its first bytes. */
    public static boolean isDocument(@Nullable String contentType, byte[] start) {
        String type = String.valueOf(essence(contentType));
        return isPdf(start)
                || type.equals("text/plain")
                || isMarkdown(type)
                || (type.equals("application/pdf") && start.length > 0);
    }
}
