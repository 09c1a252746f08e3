package dev.bloomcrawl.base.url;

import java.util.regex.Pattern;

/** What a URL's last letters say of its file. */
public final class FileTypes {
    private static final Pattern EMBEDDED = Pattern.compile(
            "(?i)\\.(?:css|m?js|json|png|jpe?g|gif|webp|avif|svg|ico|bmp|woff2?|[ot]tf|eot|mp[34]|webm|ogg|vtt|webmanifest)$");

    private FileTypes() {}

    /** Returns whether a URL ends as that of an image, script, style sheet, font or media file does. */
    public static boolean isEmbedded(WebUrl url) {
        return EMBEDDED.matcher(url.path()).find();
    }
}
