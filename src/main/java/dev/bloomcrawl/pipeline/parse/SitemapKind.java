package dev.bloomcrawl.pipeline.parse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The forms of a sitemap. Servers label them with any content type, so only the bytes count. */
public enum SitemapKind {
    URL_SET,
    INDEX,
    FEED,
    TEXT;

    /** How much of a body to look at: licences and style sheets may come before the root element. */
    public static final int PROLOGUE = 16 << 10;

    private static final Pattern ROOT = Pattern.compile(
            "(?:\\s++|<\\?.*?\\?>|<!--.*?-->|<![A-Z][^>\\[]*+(?:\\[.*?])?\\s*>)*+<(?:\\w+:)?(\\w+)", Pattern.DOTALL);
    private static final Pattern DOCTYPE = Pattern.compile("<!DOCTYPE\\s+(urlset|sitemapindex|rss|feed)\\b");
    private static final Pattern URL_LINE = Pattern.compile("\\s*+https?://", Pattern.CASE_INSENSITIVE);

    /** Returns the form that a body's first bytes show, or null if they show no sitemap. */
    public static @Nullable SitemapKind of(byte[] start) {
        String text = Charsets.preview(start);
        Matcher root = ROOT.matcher(text);
        Matcher doctype = DOCTYPE.matcher(text);
        return switch (root.lookingAt() ? root.group(1) : doctype.find() ? doctype.group(1) : "") {
            case "urlset" -> URL_SET;
            case "sitemapindex" -> INDEX;
            case "rss", "feed", "RDF" -> FEED;
            default -> URL_LINE.matcher(text).lookingAt() ? TEXT : null;
        };
    }
}
