package dev.bloomcrawl.base.url;

import java.util.Set;
import java.util.regex.Pattern;

/** What a URL's last letters say of its file. */
public final class FileTypes {
    private static final Pattern EMBEDDED = Pattern.compile(
            "(?i)\\.(?:css|m?js|json|png|jpe?g|gif|webp|avif|svg|ico|bmp|woff2?|[ot]tf|eot|mp[34]|webm|ogg|vtt|webmanifest)$");

    private static final Set<String> DOWNLOADS = Set.of(
            "zip", "gz", "tgz", "bz2", "xz", "zst", "7z", "rar", "tar", "iso", "dmg", "exe", "msi", "deb", "rpm", "apk",
            "rss", "atom");

    private static final Pattern FILE = Pattern.compile(
            "(?i)\\.(?!(?:[sx]?html?|php\\d?|aspx?|jsp|cfm|cgi|do|action|md|ics|vcs|rss|atom|xml)$)(?:[a-z][a-z0-9]{1,4}|7z)$");

    private FileTypes() {}

    /** Returns whether a URL ends as a picture's or a download's does, and not as a page's. */
    public static boolean isFile(WebUrl url) {
        return FILE.matcher(url.path()).find();
    }

    /** Returns whether a URL ends as that of an archive, an installer or a feed does. */
    public static boolean isDownload(WebUrl url) {
        String text = url.toString();
        int dot = text.lastIndexOf('.');
        return dot > url.pathStart() && text.length() - dot <= 5 && DOWNLOADS.contains(text.substring(dot + 1));
    }

    /** Returns whether a URL ends as that of an image, script, style sheet, font or media file does. */
    public static boolean isEmbedded(WebUrl url) {
        return EMBEDDED.matcher(url.path()).find();
    }
}
