package dev.bloomcrawl.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.inspect.CurrentPage;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.Figures;
import dev.bloomcrawl.url.WebUrl;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** A {@code sitemap.xml} of the live, indexable pages. Past the protocol's limits it is an index, with its parts beside it. */
public final class SitemapExport implements TextExport {
    private static final String PROLOGUE = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    private static final String NAMESPACE = " xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n";
    private static final int LONGEST_URL = 2047;
    private static final long MOST_BYTES = 49_000_000;

    private final int mostUrls;
    private final List<Path> parts = new ArrayList<>();
    private @Nullable Writer part;
    private long urls;
    private long urlsInPart;
    private long bytesInPart;

    public SitemapExport() {
        this(50_000);
    }

    SitemapExport(int mostUrls) {
        this.mostUrls = mostUrls;
    }

    /** Writes the parts to the scratch folder, as only their number tells what the output must be. */
    @Override
    public void check(Source source) throws IOException {
        startPart(source.scratch());
        urls = Export.forEachPage(source, page -> isListed(page) ? add(entryOf(page), source.scratch()) : 0);
        endPart();
        if (parts.size() > 1 && source.file() == null) {
            throw new ConfigException(Figures.count(urls, "URL")
                    + " need several sitemaps and an index; name the index with -o, as in -o sitemap.xml");
        }
    }

    @Override
    public String write(Source source, Writer out) throws IOException {
        Path index = source.file();
        if (parts.size() == 1 || index == null) {
            try (Reader only = Files.newBufferedReader(parts.get(0))) {
                only.transferTo(out);
            }
            return Figures.count(urls, "URL");
        }
        String origin = WebUrl.restore(source.records().firstSeed()).origin();
        out.write(PROLOGUE + "<sitemapindex" + NAMESPACE);
        for (int i = 0; i < parts.size(); i++) {
            String name = FilenameUtils.getBaseName(index.toString()) + "-" + (i + 1) + ".xml";
            Files.move(parts.get(i), index.resolveSibling(name), StandardCopyOption.REPLACE_EXISTING);
            out.write("<sitemap><loc>"
                    + escaped(origin + "/" + URLEncoder.encode(name, UTF_8).replace("+", "%20"))
                    + "</loc></sitemap>\n");
        }
        out.write("</sitemapindex>\n");
        return Figures.count(urls, "URL") + " in " + parts.size() + " sitemaps, which belong at the top of " + origin;
    }

    /** Search engines ignore a fragment, so a route cannot be listed. */
    private static boolean isListed(CurrentPage page) {
        return page.isIndexable()
                && page.url().length() <= LONGEST_URL
                && !page.url().contains("#");
    }

    private static String entryOf(CurrentPage page) {
        String modified = String.valueOf(page.object("metadata").get("modified"));
        return "<url><loc>" + escaped(page.url()) + "</loc>"
                + (modified.matches("\\d{4}-\\d\\d-\\d\\d.*")
                        ? "<lastmod>" + modified.substring(0, 10) + "</lastmod>"
                        : "")
                + "</url>\n";
    }

    private int add(String entry, Path scratch) throws IOException {
        if (urlsInPart == mostUrls || bytesInPart + entry.length() > MOST_BYTES) {
            endPart();
            startPart(scratch);
        }
        Objects.requireNonNull(part).write(entry);
        urlsInPart++;
        bytesInPart += entry.length();
        return 1;
    }

    private void startPart(Path scratch) throws IOException {
        parts.add(scratch.resolve("sitemap-" + parts.size()));
        part = Files.newBufferedWriter(parts.get(parts.size() - 1));
        part.write(PROLOGUE + "<urlset" + NAMESPACE);
        urlsInPart = 0;
        bytesInPart = 0;
    }

    private void endPart() throws IOException {
        Objects.requireNonNull(part).append("</urlset>\n").close();
    }

    private static String escaped(String url) {
        return url.replace("&", "&amp;")
                .replace("'", "&apos;")
                .replace("\"", "&quot;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
