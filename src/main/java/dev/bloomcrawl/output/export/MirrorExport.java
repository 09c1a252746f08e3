package dev.bloomcrawl.output.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.export.SavedBodies.Saved;
import dev.bloomcrawl.output.files.FileNames;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import dev.bloomcrawl.pipeline.parse.Relinker;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder to browse from disk, in which each reference leads to the saved file. */
public final class MirrorExport {
    private static final Logger LOG = LoggerFactory.getLogger(MirrorExport.class);
    private static final int MOST_REDIRECTS = 20;

    /** From a folder, a browser tells a file's type by its extension. */
    private static final Map<String, List<String>> EXTENSIONS = Map.ofEntries(
            Map.entry("text/html", List.of(".html", ".htm")),
            Map.entry("application/xhtml+xml", List.of(".xhtml")),
            Map.entry("text/css", List.of(".css")),
            Map.entry("text/javascript", List.of(".js", ".mjs")),
            Map.entry("application/javascript", List.of(".js", ".mjs")),
            Map.entry("application/pdf", List.of(".pdf")),
            Map.entry("image/svg+xml", List.of(".svg")),
            Map.entry("image/png", List.of(".png")),
            Map.entry("image/jpeg", List.of(".jpg", ".jpeg")),
            Map.entry("image/gif", List.of(".gif")),
            Map.entry("image/webp", List.of(".webp")));

    /** Matches the extension of any file that a browser would not run. */
    private static final Pattern INERT = Pattern.compile("(?i)(?!\\.(?:[sx]?html?|xht|svg)$).*");

    private final SavedBodies bodies;
    private final UrlPolicy policy;
    private final TextTable paths;
    private final LruCache<String> recentPaths = new LruCache<>(16 << 20);
    private long files;
    private long spoiled;

    private MirrorExport(Export.Source source, Warcs warcs, ScratchTable table, MirrorFolder folder)
            throws IOException {
        bodies = new SavedBodies(source, warcs, table);
        policy = source.records().policy;
        paths = new TextTable(table, "path");
        TextTable owners = new TextTable(table, "owner");
        // The user's own files keep their names, and a page that would have had one of them gets another.
        folder.forEachForeign((path, isFolder) ->
                owners.put("/" + path.toLowerCase(Locale.ROOT), isFolder ? FileNames.FOLDER : "the user"));
        owners.put("/index.html", "the top");
        FileNames names = new FileNames(
                path -> Optional.ofNullable(owners.get(path))
                        .map(row -> row.get(0))
                        .orElse(null),
                owners::put);
        bodies.forEach(saved -> {
            paths.put(bodies.keyOf(saved.url()), nameOf(saved, names).substring(1));
            files++;
        });
    }

    /** Writes it to the source's path, and returns what it wrote in a few words. */
    public static String write(Export.Source source) throws IOException {
        Path top = source.file();
        if (top == null) {
            throw new ConfigException("a mirror needs a folder; give it with -o, as in -o copy");
        }
        MirrorFolder.check(top);
        try (Warcs warcs = Warcs.of(source.records());
                ScratchTable table = new ScratchTable(source.scratch().resolve("mirror"))) {
            MirrorFolder folder = new MirrorFolder(top, table);
            MirrorExport mirror = new MirrorExport(source, warcs, table, folder);
            if (mirror.files == 0) {
                throw new ConfigException(
                        "this crawl kept no bodies to export; run recrawl with --set output.warc=true (or output.files) --set scope.assets=true");
            }
            try (folder) {
                mirror.bodies.forEach(saved -> mirror.copy(saved, folder));
                mirror.writeIndex(source.records(), folder);
                folder.publish();
            }
            mirror.nameGaps();
            return Figures.count(mirror.files, "file");
        }
    }

    private String nameOf(Saved saved, FileNames names) {
        String url = FileNames.withName(saved.url(), saved.name()).replace("#", "%23");
        List<String> fitting = EXTENSIONS.get(String.valueOf(ContentKind.essence(saved.type())));
        if (fitting == null) {
            // Nothing else may end as a page does, or a browser would run it.
            return names.of(
                    url,
                    bodies.keyOf(saved.url()),
                    "",
                    INERT,
                    own -> own.isEmpty()
                                    && (saved.type().startsWith("text/")
                                            || url.matches("(?is).*\\.(?:[sx]?html?|xht|svg)(?:\\?.*)?")
                                            || url.endsWith("/"))
                            ? ".txt"
                            : own);
        }
        Pattern kept = Pattern.compile(fitting.stream().map(Pattern::quote).collect(Collectors.joining("|")));
        return names.of(url, bodies.keyOf(saved.url()), "", kept, own -> own.isEmpty() ? fitting.get(0) : own);
    }

    private void copy(Saved saved, MirrorFolder folder) throws IOException {
        String path =
                Objects.requireNonNull(paths.get(bodies.keyOf(saved.url()))).get(0);
        WebUrl url = WebUrl.restore(saved.url());
        boolean isMarkup = ContentKind.of(saved.type()).isPage() || ContentKind.isSvg(saved.type());
        boolean isCss = path.endsWith(".css");
        PageMemory.Claim memory = PageMemory.apart(Runtime.getRuntime().maxMemory() / 2);
        BiFunction<WebUrl, String, String> relocate = (target, reference) -> relocate(path, target, reference);
        try (OutputStream out = folder.create(path);
                InputStream in = new UntilFault(saved)) {
            byte[] start =
                    isMarkup || isCss ? in.readNBytes((int) Math.min(memory.limit() / 16, 1 << 30)) : new byte[0];
            int next = in.read();
            if (next < 0 && start.length > 0) {
                Relinker.Result result = isCss
                        ? Relinker.relinkCss(start, saved.type(), url, relocate)
                        : Relinker.relinkPage(start, saved.type(), url, saved.rendered(), memory, relocate);
                result.bytes().write(out);
                spoiled += result.whole() ? 0 : 1;
            } else if (next >= 0) {
                spoiled += start.length > 0 ? 1 : 0;
                out.write(start);
                out.write(next);
                in.transferTo(out);
            }
        }
    }

    /** Returns the reference from a file to a URL's file, or the absolute URL if it has none. */
    private String relocate(String from, WebUrl target, String reference) {
        WebUrl routed = policy.withRoute(target, reference, id -> false);
        String fragment = reference.contains("#")
                ? reference.substring(reference.indexOf('#')).strip()
                : "";
        String path = pathOf(routed.toString());
        path = path.isEmpty() && routed.hasRoute() ? pathOf(target.toString()) : path;
        return (path.isEmpty() ? target.toString() : relative(from, path)) + fragment;
    }

    /** Returns the file where a URL's redirects end, or the empty string if none was saved. */
    private String pathOf(String first) {
        String path = recentPaths.get(first);
        if (path == null) {
            List<String> row = null;
            String url = first;
            for (int hops = 0; row == null && url != null && hops <= MOST_REDIRECTS; hops++) {
                row = paths.get(bodies.keyOf(url));
                url = row == null ? bodies.forwardOf(url) : url;
            }
            path = row == null ? "" : row.get(0);
            recentPaths.put(first, path, 100L + first.length() + path.length());
        }
        return path;
    }

    private static String relative(String from, String to) {
        int shared = 0;
        for (int i = 0; i < Math.min(from.length(), to.length()) && from.charAt(i) == to.charAt(i); i++) {
            shared = from.charAt(i) == '/' ? i + 1 : shared;
        }
        long levels = from.substring(shared).chars().filter(c -> c == '/').count();
        // A comma would end a URL in a srcset.
        return "../".repeat((int) levels)
                + to.substring(shared).replace("%", "%25").replace(",", "%2C");
    }

    /** Writes the page at the top. It lists the first seeds, and goes on to the only one. */
    private void writeIndex(CrawlRecords records, MirrorFolder folder) throws IOException {
        List<String> starts;
        try (Stream<String> seeds = Files.lines(records.directory.seeds())) {
            starts = seeds.map(this::pathOf)
                    .filter(path -> !path.isEmpty())
                    .distinct()
                    .limit(1000)
                    .collect(Collectors.toCollection(ArrayList::new));
        }
        if (starts.isEmpty()) {
            // The seeds were sitemaps, or have failed.
            paths.forEach("", row -> {
                if (starts.size() < 1000 && row.get(0).endsWith(".html")) {
                    starts.add(row.get(0));
                }
            });
        }
        // The names of saved files hold nothing that HTML must escape.
        String html = "<!doctype html>\n<meta charset=\"utf-8\">\n<title>Mirror</title>\n"
                + (starts.size() == 1
                        ? "<meta http-equiv=\"refresh\" content=\"0; url=" + relative("", starts.get(0)) + "\">\n"
                        : "")
                + starts.stream()
                        .sorted()
                        .map(path -> "<p><a href=\"" + relative("", path) + "\">" + path + "</a>\n")
                        .collect(Collectors.joining());
        try (OutputStream out = folder.create("index.html")) {
            out.write(html.getBytes(UTF_8));
        }
    }

    private void nameGaps() {
        if (!policy.settings.scope().assets()) {
            LOG.warn(
                    "images, styles and scripts were not crawled, so pages load them from the web; run recrawl with --set scope.assets=true");
        }
        if (bodies.missing > 0) {
            LOG.warn(
                    "{} had no saved body, so links to them stay absolute; run recrawl with --set output.warc=true",
                    Figures.count(bodies.missing, "page"));
        }
        if (bodies.cutShort > 0) {
            LOG.warn("{} came only in part; see the status command", Figures.count(bodies.cutShort, "page"));
        }
        if (spoiled > 0) {
            LOG.warn(
                    "{} could not be relinked in full, being damaged or too large for the heap; try JAVA_OPTS=-Xmx4g",
                    Figures.count(spoiled, "file"));
        }
    }

    /** A body that was cut short cannot be decoded to its end. What comes before the fault is still worth having. */
    private final class UntilFault extends ProxyInputStream {
        UntilFault(Saved saved) throws IOException {
            super(bodies.open(saved));
        }

        @Override
        protected void handleIOException(IOException fault) {
            spoiled++;
            IOUtils.closeQuietly(in);
            in = InputStream.nullInputStream();
        }
    }
}
