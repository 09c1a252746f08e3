package dev.bloomcrawl.output.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.site.Omission;
import dev.bloomcrawl.output.site.SiteEntry;
import java.io.IOException;
import java.io.Writer;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A {@code sitemap.xml} of the listed pages. A sitemap holds one origin, so each further origin gets a file beside it.
 * Past the protocol's limits, a file is an index with its parts beside it.
 */
public final class SitemapExport implements TextExport {
    private static final Logger LOG = LoggerFactory.getLogger(SitemapExport.class);
    private static final String PROLOGUE = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    private static final String NAMESPACE = " xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n";
    private static final int LONGEST_URL = 2047;
    private static final long MOST_BYTES = 49_000_000;

    /** One origin's pages, and the part that is being filled. */
    private record Origin(String name, long urls, long parts, long urlsInPart, long bytesInPart) {
        static Origin of(List<String> row) {
            return new Origin(
                    row.get(0),
                    Long.parseLong(row.get(1)),
                    Long.parseLong(row.get(2)),
                    Long.parseLong(row.get(3)),
                    Long.parseLong(row.get(4)));
        }
    }

    private final int mostUrls;

    public SitemapExport() {
        this(50_000);
    }

    SitemapExport(int mostUrls) {
        this.mostUrls = mostUrls;
    }

    @Override
    public String write(Source source, Writer out) throws IOException {
        try (ScratchTable table = new ScratchTable(source.scratch().resolve("sitemap"))) {
            TextTable origins = new TextTable(table, "origin");
            TextTable entries = new TextTable(table, "entry");
            source.forEachPage(SitemapExport::omission, page -> add(page, origins, entries));
            Origin main = mainOrigin(source, origins);
            Path file = source.file();
            if (main.parts() > 1 && file == null) {
                throw new ConfigException(Figures.count(main.urls(), "URL")
                        + " need several sitemaps and an index; name the index with -o, as in -o sitemap.xml");
            }
            write(main, entries, file, out);
            origins.forEach("", row -> {
                if (!row.get(0).equals(main.name())) {
                    Uncheck.run(() -> writeBeside(file, Origin.of(row), entries));
                }
            });
            return Figures.count(main.urls(), "URL")
                    + (main.parts() > 1
                            ? " in " + main.parts() + " sitemaps, which belong at the top of " + main.name()
                            : "");
        }
    }

    /** Search engines ignore a fragment, so a route cannot be listed. */
    private static @Nullable Omission omission(SiteEntry page) {
        Omission reason = page.omissions().fromLists();
        return reason == null
                        && (page.address().length() > LONGEST_URL
                                || page.address().contains("#"))
                ? Omission.UNFIT_URL
                : reason;
    }

    private int add(SiteEntry page, TextTable origins, TextTable entries) {
        String name = WebUrl.restore(page.address()).origin();
        String entry = entryOf(page);
        List<String> row = origins.get(name);
        Origin origin = row == null ? new Origin(name, 0, 1, 0, 0) : Origin.of(row);
        if (origin.urlsInPart() == mostUrls || origin.bytesInPart() + entry.length() > MOST_BYTES) {
            origin = new Origin(name, origin.urls(), origin.parts() + 1, 0, 0);
        }
        // The leading digit keeps the numbers in order as text.
        entries.put(TextTable.join(name, origin.parts(), 1_000_000 + origin.urlsInPart()), entry);
        origins.put(
                name,
                name,
                origin.urls() + 1,
                origin.parts(),
                origin.urlsInPart() + 1,
                origin.bytesInPart() + entry.length());
        return 1;
    }

    /** Returns the origin that the first seed leads to, or if that has no page, the one with the most. */
    private static Origin mainOrigin(Source source, TextTable origins) throws IOException {
        String seed = source.records().firstSeed();
        SiteEntry home = seed.isEmpty() ? null : source.site().pageAt(seed);
        List<String> row =
                home == null ? null : origins.get(WebUrl.restore(home.url()).origin());
        if (row != null) {
            return Origin.of(row);
        }
        Origin[] largest = {new Origin("", 0, 1, 0, 0)};
        origins.forEach(
                "", other -> largest[0] = Origin.of(other).urls() > largest[0].urls() ? Origin.of(other) : largest[0]);
        return largest[0];
    }

    private static void writeBeside(@Nullable Path main, Origin origin, TextTable entries) throws IOException {
        String urls = Figures.count(origin.urls(), "URL") + " of " + origin.name();
        if (main == null) {
            LOG.warn("left out {}, as a sitemap holds one origin; with -o sitemap.xml each origin gets a file", urls);
            return;
        }
        Path file = beside(main, origin.name().replace("://", "-").replaceAll("[^\\w.-]", "_"));
        try (Writer out = Files.newBufferedWriter(file)) {
            write(origin, entries, file, out);
        }
        LOG.warn("{} went to {}, as a sitemap holds one origin", urls, file);
    }

    private static void write(Origin origin, TextTable entries, @Nullable Path file, Writer out) throws IOException {
        if (origin.parts() == 1 || file == null) {
            writePart(origin, 1, entries, out);
            return;
        }
        out.write(PROLOGUE + "<sitemapindex" + NAMESPACE);
        for (long number = 1; number <= origin.parts(); number++) {
            Path part = beside(file, number);
            try (Writer partOut = Files.newBufferedWriter(part)) {
                writePart(origin, number, entries, partOut);
            }
            String name =
                    URLEncoder.encode(String.valueOf(part.getFileName()), UTF_8).replace("+", "%20");
            out.write("<sitemap><loc>" + escaped(origin.name() + "/" + name) + "</loc></sitemap>\n");
        }
        out.write("</sitemapindex>\n");
    }

    private static void writePart(Origin origin, long number, TextTable entries, Writer out) throws IOException {
        out.write(PROLOGUE + "<urlset" + NAMESPACE);
        entries.forEach(TextTable.join(origin.name(), number, ""), row -> Uncheck.accept(out::write, row.get(0)));
        out.write("</urlset>\n");
    }

    private static Path beside(Path file, Object suffix) {
        return file.resolveSibling(FilenameUtils.getBaseName(file.toString()) + "-" + suffix + ".xml");
    }

    private static String entryOf(SiteEntry page) {
        String modified = String.valueOf(page.record().metadata().get("modified"));
        return "<url><loc>" + escaped(page.address()) + "</loc>"
                + (modified.matches("\\d{4}-\\d\\d-\\d\\d.*")
                        ? "<lastmod>" + modified.substring(0, 10) + "</lastmod>"
                        : "")
                + "</url>\n";
    }

    private static String escaped(String url) {
        return url.replace("&", "&amp;")
                .replace("'", "&apos;")
                .replace("\"", "&quot;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
