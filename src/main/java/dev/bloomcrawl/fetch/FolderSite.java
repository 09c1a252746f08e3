package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.url.Escapes;
import dev.bloomcrawl.base.url.WebUrl;
import java.io.File;
import java.io.IOException;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Okio;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A folder on disk, which answers a crawl's requests as a static host would. Nothing outside it is read, and no socket is
 * opened. Each file has one URL, and its other spellings redirect to that, so that it is read once. Thread-safe.
 */
public final class FolderSite {
    /** Where a folder stands when the user has not said where it will be published. */
    public static final WebUrl NOWHERE = WebUrl.restore("https://folder.invalid/");

    private static final List<String> INDEX_FILES = List.of("index.html", "index.htm");
    private static final Map<String, String> TYPES = Map.of(
            "html",
            "text/html",
            "htm",
            "text/html",
            "xhtml",
            "application/xhtml+xml",
            "css",
            "text/css",
            "js",
            "text/javascript",
            "mjs",
            "text/javascript",
            "json",
            "application/json",
            "wasm",
            "application/wasm");

    private final Path top;
    private final WebUrl base;
    private final boolean cleanUrls;
    private final OtherCaseNames otherCaseNames =
            new OtherCaseNames(Runtime.getRuntime().maxMemory() / 16);

    /**
     * Opens a folder.
     *
     * @param base the URL of its top, which ends in a slash
     * @param cleanUrls {@code /about} gives {@code about.html}
     */
    public FolderSite(Path folder, WebUrl base, boolean cleanUrls) throws IOException {
        this.top = folder.toRealPath();
        this.base = base;
        this.cleanUrls = cleanUrls;
    }

    /** Returns whether it answers for a host. The real host of that name then gets no request. */
    public boolean answersFor(String host) {
        return host.replaceFirst("^www\\.", "").equals(base.host().replaceFirst("^www\\.", ""));
    }

    /** Returns whether a URL leads into the folder. */
    public boolean holds(WebUrl url) {
        return answersFor(url.host()) && portOf(url).equals(portOf(base)) && (url.path() + "/").startsWith(base.path());
    }

    /** Visits the URL of each HTML file, linked or not, but for those in one subfolder. */
    public void forEachPage(Path leftOut, IOConsumer<WebUrl> visitor) throws IOException {
        try (Stream<Path> files = Files.walk(top)) {
            for (Path file : (Iterable<Path>) files::iterator) {
                if (typeOf(file).contains("html")
                        && !file.startsWith(leftOut)
                        && isInside(file)
                        && Files.isRegularFile(file)) {
                    visitor.accept(urlOf(file));
                }
            }
        }
    }

    /** Returns a URL that it holds as a path from its top. */
    public String pathOf(WebUrl url) {
        String rest = url.toString().substring(url.origin().length());
        return rest.length() < base.path().length()
                ? "/"
                : rest.substring(base.path().length() - 1);
    }

    /** Returns the path from its top of the file that a URL gives. */
    public String fileOf(WebUrl url) {
        Path file = find(url, false);
        return file == null
                ? pathOf(url)
                : "/" + FilenameUtils.separatorsToUnix(top.relativize(file).toString()) + url.route();
    }

    /** Says why a URL gives no file. */
    public String whyMissing(WebUrl url) {
        Path other = find(url, true);
        if (other != null) {
            return "no such file; " + fileOf(urlOf(other)) + " differs in letter case";
        }
        Path named = walk(url, "", false);
        if (named != null) {
            return !isInside(named)
                    ? "a symbolic link that leads out of the folder"
                    : Files.isDirectory(named) ? "a folder without index.html" : "no such file";
        }
        return walk(url, ".html", false) == null
                ? "no such file"
                : "no such file; if your host adds .html, use --clean-urls";
    }

    Response answer(WebUrl url) throws IOException {
        Response.Builder response = new Response.Builder()
                .request(new Request.Builder()
                        .url(HttpUrl.get(NOWHERE.origin() + url.path()))
                        .build())
                .protocol(Protocol.HTTP_1_1)
                .message("")
                .code(200);
        Path file = holds(url) ? find(url, false) : null;
        if (file == null) {
            return response.code(404).build();
        }
        if (!urlOf(file).equals(url)) {
            return response.code(302).header("Location", urlOf(file).toString()).build();
        }
        return !Files.isReadable(file)
                ? response.code(403).build()
                : response.header("Content-Type", typeOf(file))
                        .body(ResponseBody.create(Okio.buffer(Okio.source(file)), null, Files.size(file)))
                        .build();
    }

    /** Returns the robots.txt that a crawl of it obeys. It forbids nothing, and names the folder's own sitemap. */
    public String robotsTxt() {
        return !base.equals(NOWHERE) && Files.isRegularFile(top.resolve("sitemap.xml"))
                ? "Sitemap: " + base + "sitemap.xml\n"
                : "";
    }

    private @Nullable Path find(WebUrl url, boolean anyCase) {
        Path named = walk(url, "", anyCase);
        Stream<Path> candidates = named == null || !isInside(named)
                ? Stream.empty()
                : Files.isDirectory(named)
                        ? INDEX_FILES.stream().map(name -> child(named, name, anyCase))
                        : Stream.of(named).filter(file -> !url.path().endsWith("/"));
        return Stream.concat(candidates, Stream.ofNullable(cleanUrls ? walk(url, ".html", anyCase) : null))
                .filter(file -> file != null && isInside(file) && Files.isRegularFile(file))
                .findFirst()
                .orElse(null);
    }

    private @Nullable Path walk(WebUrl url, String suffix, boolean anyCase) {
        String path =
                url.path().substring(Math.min(url.path().length(), base.path().length())) + suffix;
        Path found = top;
        for (String segment : path.split("/", -1)) {
            if (found != null && !segment.isEmpty()) {
                found = isInside(found) ? child(found, Escapes.decode(segment), anyCase) : null;
            }
        }
        return found;
    }

    private @Nullable Path child(Path folder, String name, boolean anyCase) {
        Path exact = child(folder, name);
        return exact != null || !anyCase ? exact : child(folder, otherCaseNames.spellingIn(folder, name));
    }

    /** Letter case counts, as on most hosts, even if this disk ignores it. */
    private static @Nullable Path child(Path folder, String name) {
        if (name.contains("/") || name.contains(File.separator) || name.equals("..") || name.equals(".")) {
            return null;
        }
        try {
            Path child = folder.resolve(name);
            return name.equals(String.valueOf(
                            child.toRealPath(LinkOption.NOFOLLOW_LINKS).getFileName()))
                    ? child
                    : null;
        } catch (IOException | InvalidPathException missing) {
            return null;
        }
    }

    private boolean isInside(Path file) {
        try {
            return file.toRealPath().startsWith(top);
        } catch (IOException leadsNowhere) {
            return false;
        }
    }

    private WebUrl urlOf(Path file) {
        HttpUrl.Builder url = HttpUrl.get(base.toString()).newBuilder();
        top.relativize(file).forEach(name -> url.addPathSegment(name.toString()));
        return WebUrl.restore(url.toString().replaceFirst("/index\\.html$", "/"));
    }

    private static String typeOf(Path file) {
        String name = String.valueOf(file.getFileName());
        String known = TYPES.get(FilenameUtils.getExtension(name).toLowerCase(Locale.ROOT));
        return known != null
                ? known
                : Objects.requireNonNullElse(URLConnection.guessContentTypeFromName(name), "application/octet-stream");
    }

    private static String portOf(WebUrl url) {
        return url.origin().replaceFirst("^.*?(:\\d+)?$", "$1");
    }
}
