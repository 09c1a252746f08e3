package dev.bloomcrawl.pipeline.parse;

import dev.bloomcrawl.base.url.Escapes;
import dev.bloomcrawl.base.url.WebUrl;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name that {@code Content-Disposition} gives a download (RFC 6266). It is a server's text, and never a path. */
public final class DownloadName {
    private static final int LONGEST = 255;
    private static final Pattern ENCODED = Pattern.compile("(?is)(utf-8|iso-8859-1)'[^']*'(.+)");

    /** Among these are the marks that turn text round, which can disguise an extension. */
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\u200c\\u200d]]");

    private static final Pattern EXTENSION = Pattern.compile("\\.\\w{1,8}$");
    private static final Pattern OF_A_PAGE = Pattern.compile("(?i)\\.([sx]?html?|xht|php|aspx?|jsp)|");

    private DownloadName() {}

    /** Returns the name, or null if there is none. Many hosts name all that they show inline, so such a name must tell a type that the URL does not. */
    public static @Nullable String of(@Nullable String header, WebUrl url) {
        String name = header == null ? "" : nameIn(header);
        if (header == null || name.isEmpty()) {
            return null;
        }
        String extension = extensionOf(name);
        return isAttachment(header) || !(extension.isEmpty() || extension.equalsIgnoreCase(extensionOf(url.path())))
                ? name
                : null;
    }

    /** Returns whether it is an attachment that is named as no page is. Scripts often send those as HTML, their default type. */
    public static boolean isOfAFile(@Nullable String header) {
        return header != null
                && isAttachment(header)
                && !OF_A_PAGE.matcher(extensionOf(nameIn(header))).matches();
    }

    /** Returns a name's extension with its dot, or the empty string. */
    public static String extensionOf(String name) {
        Matcher extension = EXTENSION.matcher(name);
        return extension.find() ? extension.group() : "";
    }

    private static boolean isAttachment(String header) {
        return new HeaderReader(header).until(";").equalsIgnoreCase("attachment");
    }

    private static String nameIn(String header) {
        // Some servers leave out the kind of disposition.
        Map<String, String> parameters = new HeaderReader(";" + header).parameters(";");
        Matcher encoded = ENCODED.matcher(parameters.getOrDefault("filename*", ""));
        String path = encoded.matches()
                ? Escapes.decode(encoded.group(2), Charset.forName(encoded.group(1)))
                : Escapes.decode(parameters.getOrDefault("filename", ""));
        String name = INVISIBLE
                .matcher(path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1))
                .replaceAll("")
                .strip();
        if (name.chars().allMatch(c -> c == '.')) {
            return "";
        }
        String extension = extensionOf(name);
        return name.codePointCount(0, name.length()) <= LONGEST
                ? name
                : name.substring(0, name.offsetByCodePoints(0, LONGEST - extension.length())) + extension;
    }
}
