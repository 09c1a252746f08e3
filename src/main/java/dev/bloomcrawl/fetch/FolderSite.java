package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.config.TextFiles;
import dev.bloomcrawl.base.url.Escapes;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.FolderFiles.Entry;
import dev.bloomcrawl.fetch.FolderFiles.Kind;
import java.io.IOException;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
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

    /** The status by which it leads from one spelling of a file's URL to another. A host sends no such redirect. */
    public static final int OTHER_SPELLING = 308;

    static final Request ANY_REQUEST =
            new Request.Builder().url(NOWHERE.toString()).build();
    private static final Pattern PAGE_NAME = Pattern.compile("(?i)\\.(?:html?|xhtml)$");
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w./-]*");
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

    private final FolderFiles files;
    private final WebUrl base;
    private final String baseText;
    private final String bareHost;
    private final boolean cleanUrls;
    private final RedirectsFile redirects;

    /**
     * Opens a folder.
     *
     * @param base the URL of its top, which ends in a slash
     * @param cleanUrls {@code /about} gives {@code about.html}
     */
    public FolderSite(Path folder, WebUrl base, boolean cleanUrls) throws IOException {
        this.files = new FolderFiles(folder, Runtime.getRuntime().maxMemory() / 8);
        this.base = base;
        this.baseText = base.toString();
        this.bareHost = withoutWww(base.host());
        this.cleanUrls = cleanUrls;
        Entry rules = files.child(files.top, "_redirects");
        this.redirects = new RedirectsFile(rules != null && isFile(rules) ? TextFiles.readAll(rules.path()) : "");
    }

    /** Returns the URL of its top. */
    public WebUrl base() {
        return base;
    }

    /** Returns whether it answers for a host. The real host of that name then gets no request. */
    public boolean answersFor(String host) {
        return withoutWww(host).equals(bareHost);
    }

    /** Returns whether a URL leads into the folder. */
    public boolean holds(WebUrl url) {
        return url.toString().startsWith(baseText)
                || (isOnItsServer(url) && (url.path() + "/").startsWith(base.path()));
    }

    /** Returns whether a URL is on its server, but beside its base path. */
    public boolean isMissedBy(WebUrl url) {
        return base.path().length() > 1 && !holds(url) && isOnItsServer(url);
    }

    /** Returns whether such a URL would give a file if the base path were put before it. */
    public boolean wouldHold(WebUrl url) {
        return find(WebUrl.restore(baseText + url.path().substring(1)), false) != null;
    }

    /** Visits the URL of each HTML file, linked or not, but for those in one subfolder. */
    public void forEachPage(Path leftOut, IOConsumer<WebUrl> visitor) throws IOException {
        Path top = files.top.path();
        try (Stream<Path> pages = Files.find(
                top,
                Integer.MAX_VALUE,
                (file, attributes) ->
                        PAGE_NAME.matcher(String.valueOf(file.getFileName())).find()
                                && !file.startsWith(leftOut)
                                && files.kindOf(file, attributes) == Kind.FILE)) {
            for (Path file : (Iterable<Path>) pages::iterator) {
                visitor.accept(urlOf("/"
                        + FilenameUtils.separatorsToUnix(top.relativize(file).toString())));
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
        Entry file = find(url, false);
        return file == null ? pathOf(url) : file.name() + url.route();
    }

    /** Says why a URL gives no file. */
    public String whyMissing(WebUrl url) {
        Entry other = find(url, true);
        if (other != null) {
            return "no such file; " + other.name() + " differs in letter case";
        }
        Entry named = walk(url, "", false);
        if (named != null) {
            return named.kind() == Kind.OUTSIDE
                    ? "a symbolic link that leads out of the folder"
                    : named.kind() == Kind.FOLDER ? "a folder without index.html" : "no such file";
        }
        return walk(url, ".html", false) == null
                ? "no such file"
                : "no such file; if your host adds .html, use --clean-urls";
    }

    Response answer(WebUrl url) throws IOException {
        Response.Builder response = new Response.Builder()
                .request(ANY_REQUEST)
                .protocol(Protocol.HTTP_1_1)
                .message("")
                .code(200);
        Entry file = holds(url) ? find(url, false) : null;
        RedirectsFile.Rule rule = holds(url) ? ruleFor(url) : null;
        if (rule != null && (file == null || rule.isForced())) {
            // A page that is served in another's place is read once, under its own URL.
            int status = rule.status() == 200 ? OTHER_SPELLING : rule.status() == OTHER_SPELLING ? 301 : rule.status();
            return (status / 100 == 3 ? response.header("Location", encoded(rule.to())) : response)
                    .code(status)
                    .build();
        }
        if (file == null) {
            return response.code(404).build();
        }
        WebUrl own = urlOf(file.name());
        if (!own.equals(url)) {
            return response.code(OTHER_SPELLING)
                    .header("Location", own.toString())
                    .build();
        }
        return !Files.isReadable(file.path())
                ? response.code(403).build()
                : response.header("Content-Type", typeOf(file.name()))
                        .body(ResponseBody.create(Okio.buffer(Okio.source(file.path())), null, Files.size(file.path())))
                        .build();
    }

    /** Hosts differ in whether a rule's paths have the base path before them, so both are understood. */
    private RedirectsFile.@Nullable Rule ruleFor(WebUrl url) {
        RedirectsFile.Rule rule = redirects.ruleFor(url.path());
        if (rule != null || base.path().length() == 1) {
            return rule;
        }
        rule = redirects.ruleFor(pathOf(url).split("[?#]", 2)[0]);
        return rule == null || !rule.to().startsWith("/")
                ? rule
                : new RedirectsFile.Rule(
                        rule.line(), rule.from(), baseText + rule.to().substring(1), rule.status(), rule.isForced());
    }

    private String encoded(String target) {
        WebUrl url = base.resolve(target);
        return url == null ? "about:invalid" : url.toString();
    }

    /** Returns the robots.txt that a crawl of it obeys. It forbids nothing, and names the folder's own sitemap. */
    public String robotsTxt() {
        return !base.equals(NOWHERE) && isFile(files.child(files.top, "sitemap.xml"))
                ? "Sitemap: " + base + "sitemap.xml\n"
                : "";
    }

    /** With clean URLs, {@code about.html} comes before {@code about/index.html}, as on the common static hosts. */
    private @Nullable Entry find(WebUrl url, boolean anyCase) {
        boolean namesAFolder =
                url.path().endsWith("/") || url.path().length() < base.path().length();
        Entry named = walk(url, "", anyCase);
        if (isFile(named)) {
            return namesAFolder ? null : named;
        }
        Entry clean = cleanUrls && !namesAFolder ? walk(url, ".html", anyCase) : null;
        if (isFile(clean) || named == null) {
            return isFile(clean) ? clean : null;
        }
        return INDEX_FILES.stream()
                .map(name -> child(named, name, anyCase))
                .filter(FolderSite::isFile)
                .findFirst()
                .orElse(null);
    }

    private @Nullable Entry walk(WebUrl url, String suffix, boolean anyCase) {
        String path =
                url.path().substring(Math.min(url.path().length(), base.path().length())) + suffix;
        Entry found = files.top;
        for (String segment : path.split("/", -1)) {
            if (found != null && !segment.isEmpty()) {
                found = child(found, Escapes.decode(segment), anyCase);
            }
        }
        return found;
    }

    private @Nullable Entry child(Entry folder, String name, boolean anyCase) {
        return anyCase ? files.childInAnyCase(folder, name) : files.child(folder, name);
    }

    private static boolean isFile(@Nullable Entry entry) {
        return entry != null && entry.kind() == Kind.FILE;
    }

    /** Takes a file's path from the top. */
    private WebUrl urlOf(String name) {
        String path = name.substring(1, name.length() - (name.endsWith("/index.html") ? "index.html".length() : 0));
        if (PLAIN_NAME.matcher(path).matches()) {
            return WebUrl.restore(baseText + path);
        }
        HttpUrl.Builder url = HttpUrl.get(baseText).newBuilder();
        Stream.of(path.split("/", -1)).forEach(url::addPathSegment);
        return WebUrl.restore(url.toString());
    }

    private static String typeOf(String name) {
        String known = TYPES.get(name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
        return known != null
                ? known
                : Objects.requireNonNullElse(URLConnection.guessContentTypeFromName(name), "application/octet-stream");
    }

    private boolean isOnItsServer(WebUrl url) {
        return answersFor(url.host()) && portOf(url).equals(portOf(base));
    }

    private static String withoutWww(String host) {
        return host.startsWith("www.") ? host.substring("www.".length()) : host;
    }

    private static String portOf(WebUrl url) {
        return url.origin().replaceFirst("^.*?(:\\d+)?$", "$1");
    }
}
