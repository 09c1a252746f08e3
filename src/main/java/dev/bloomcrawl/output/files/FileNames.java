package dev.bloomcrawl.output.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives each URL a file path that is safe on Linux, macOS and Windows. The first URL to need a path keeps it. A later
 * one gets a suffix if its path would clash, whether by letter case, by replaced or cut characters, or with a folder.
 */
public final class FileNames {
    /** The owner of a path that is a folder. */
    public static final String FOLDER = "/";

    private static final int LONGEST_NAME = 120;
    private static final int LONGEST_FOLDERS = 400;
    private static final Pattern UNSAFE = Pattern.compile("[^\\w.%+,=@~-]|^[.-]|\\.$");
    private static final Pattern DEVICE = Pattern.compile("(?i)(con|prn|aux|nul|com\\d|lpt\\d)(\\..*)?");
    private static final Pattern EXTENSION = Pattern.compile("\\.[a-zA-Z]\\w{0,7}$");
    private static final Pattern HTML = Pattern.compile("(?i)\\.x?html?");

    /** What a file holds, which decides its folder and extension. */
    public enum Kind {
        HTML("files", ""),
        OTHER("files", ""),
        RENDERED("rendered", ".html"),
        MARKDOWN("markdown", ".md"),
        SCREENSHOT("screenshots", ".png");

        private final String folder;

        /** Empty where the URL's own is kept. */
        private final String extension;

        Kind(String folder, String extension) {
            this.folder = folder;
            this.extension = extension;
        }
    }

    private final Function<String, @Nullable String> ownerOf;
    private final BiConsumer<String, String> claim;

    /** Takes the functions that load and save who owns a path. */
    public FileNames(Function<String, @Nullable String> ownerOf, BiConsumer<String, String> claim) {
        this.ownerOf = ownerOf;
        this.claim = claim;
    }

    /**
     * Returns what stands for a download's URL when its file is named: the URL's folder with the download's own name, if that is not
     * empty. Letters outside ASCII are escaped, as they are in any URL.
     */
    public static String withName(String url, String name) {
        if (name.isEmpty()) {
            return url;
        }
        String path = url.split("[?#]", 2)[0];
        return path.substring(0, path.lastIndexOf('/') + 1)
                + URLEncoder.encode(name.replaceAll("[\\p{ASCII}&&[^\\w.-]]", "_"), UTF_8);
    }

    /** Returns the path of a URL, whose {@code owner} is a hash of it in hex. */
    public String of(String url, String owner, Kind kind) {
        return of(
                url,
                owner,
                kind.folder,
                kind != Kind.OTHER ? HTML : EXTENSION,
                own -> !kind.extension.isEmpty() ? kind.extension : kind == Kind.HTML && own.isEmpty() ? ".html" : own);
    }

    /**
     * The same under any folder.
     *
     * @param replaced the URL's extension is taken off its name if it matches this
     * @param extensionFor gives the file's extension from that one, or from the empty string
     */
    public synchronized String of(
            String url, String owner, String folder, Pattern replaced, UnaryOperator<String> extensionFor) {
        String[] pathAndQuery = url.substring(url.indexOf("//") + 2).split("\\?", 2);
        String[] segments = pathAndQuery[0].split("/", -1);
        String path = folder;
        for (int i = 0; i < segments.length - 1 && path.length() < LONGEST_FOLDERS; i++) {
            path = take(path + "/" + safe(segments[i]), "", FOLDER, "dir");
        }
        String name = segments[segments.length - 1];
        Matcher found = EXTENSION.matcher(name);
        String extension = found.find() ? found.group() : "";
        if (!replaced.matcher(extension).matches()) {
            extension = "";
        }
        String stem = name.isEmpty() ? "index" : name.substring(0, name.length() - extension.length());
        extension = extensionFor.apply(extension);
        return take(
                path + "/" + safe(pathAndQuery.length > 1 ? stem + "@" + pathAndQuery[1] : stem),
                extension,
                owner,
                owner.substring(0, 8));
    }

    private String take(String stem, String extension, String owner, String suffix) {
        for (int tried = 0; ; tried++) {
            String path = stem + (tried == 0 ? "" : "~" + suffix) + (tried > 1 ? tried : "") + extension;
            String key = path.toLowerCase(Locale.ROOT);
            String present = ownerOf.apply(key);
            if (present == null) {
                claim.accept(key, owner);
            }
            if (present == null || present.equals(owner)) {
                return path;
            }
        }
    }

    private static String safe(String segment) {
        String name = UNSAFE.matcher(segment.substring(0, Math.min(segment.length(), LONGEST_NAME)))
                .replaceAll("_");
        return name.isEmpty() || DEVICE.matcher(name).matches() ? "_" + name : name;
    }
}
