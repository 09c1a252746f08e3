package dev.bloomcrawl.parse;

import crawlercommons.sitemaps.SiteMap;
import crawlercommons.sitemaps.SiteMapParser;
import crawlercommons.sitemaps.SkipLeadingWhiteSpaceInputStream;
import crawlercommons.sitemaps.UnknownFormatException;
import crawlercommons.sitemaps.extension.Extension;
import dev.bloomcrawl.url.WebUrl;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.function.Consumer;
import okhttp3.HttpUrl;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.xml.sax.InputSource;

/**
 * Streams the URLs out of one sitemap. crawler-commons would collect them all first, and drop those that {@link
 * java.net.URI} rejects, so they are taken from it as it shows them to its filter.
 */
public final class SitemapReader {
    /** The protocol's limit, after unpacking. */
    public static final int MAX_BYTES = 50 << 20;

    /** The protocol's limit, which binds only the forms that cannot be streamed in XML's way. */
    private static final int MAX_LISTED = 50_000;

    /** Bounds what the XML parser can be made to buffer. */
    private static final int MAX_BYTES_BETWEEN_URLS = 2 << 20;

    /** Refused as a URL, so the parser resets its state but keeps nothing. */
    private static final String NOT_A_URL = " ";

    private final WebUrl location;
    private final SitemapKind kind;
    private final Consumer<WebUrl> sink;
    private long bytesSinceUrl;
    private int urls;

    private SitemapReader(WebUrl location, SitemapKind kind, Consumer<WebUrl> sink) {
        this.location = location;
        this.kind = kind;
        this.sink = sink;
    }

    /** Passes on every URL up to the first fault, and returns a description of that fault if there is one. */
    public static @Nullable String read(InputStream body, SitemapKind kind, WebUrl location, Consumer<WebUrl> sink) {
        try {
            return new SitemapReader(location, kind, sink).read(body);
        } catch (UnknownFormatException | IOException e) {
            String cause = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
            return cause.contains("DOCTYPE") ? "it has a DOCTYPE, which could declare entities" : cause;
        }
    }

    private @Nullable String read(InputStream body) throws IOException, UnknownFormatException {
        Parser parser = new Parser();
        // Or else an image's <loc> would pass for a page's.
        parser.enableExtension(Extension.IMAGE);
        parser.setURLFilter((String found) -> take(found));
        parser.parse(HttpUrl.get(location.toString()).uri().toURL(), new Watched(body));
        return kind == SitemapKind.TEXT && urls >= MAX_LISTED && body.read() >= 0
                ? "it lists more than " + MAX_LISTED + " URLs"
                : null;
    }

    private @Nullable String take(String found) {
        bytesSinceUrl = 0;
        urls++;
        WebUrl url = kind == SitemapKind.TEXT ? WebUrl.parse(found) : location.resolve(found);
        if (kind == SitemapKind.FEED) {
            // A feed has other links than its entries', and only the parser can tell them apart.
            HttpUrl valid = url == null ? null : HttpUrl.parse(url.toString());
            return valid == null || urls > 2 * MAX_LISTED ? null : valid.uri().toString();
        }
        if (url != null) {
            sink.accept(url);
        }
        return kind == SitemapKind.TEXT ? null : NOT_A_URL;
    }

    private final class Parser extends SiteMapParser {
        Parser() {
            super(false, kind == SitemapKind.FEED);
        }

        void parse(URL url, InputStream in) throws IOException, UnknownFormatException {
            if (kind == SitemapKind.TEXT) {
                processText(url, in);
                return;
            }
            InputStream xml = new SkipLeadingWhiteSpaceInputStream(
                    BOMInputStream.builder().setInputStream(in).get());
            if (processXml(url, new InputSource(xml)) instanceof SiteMap feed) {
                feed.getSiteMapUrls().forEach(entry -> {
                    WebUrl listed = WebUrl.parse(entry.getUrl().toString());
                    if (listed != null) {
                        sink.accept(listed);
                    }
                });
            }
        }
    }

    private final class Watched extends ProxyInputStream {
        Watched(InputStream in) {
            super(in);
        }

        @Override
        protected void afterRead(int count) throws IOException {
            bytesSinceUrl += Math.max(0, count);
            if (bytesSinceUrl > MAX_BYTES_BETWEEN_URLS) {
                throw new IOException("it goes on for over 2 MB without a URL");
            }
        }
    }
}
