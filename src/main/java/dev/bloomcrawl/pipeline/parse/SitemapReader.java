package dev.bloomcrawl.pipeline.parse;

import crawlercommons.sitemaps.Namespace;
import crawlercommons.sitemaps.SiteMap;
import crawlercommons.sitemaps.SiteMapParser;
import crawlercommons.sitemaps.SkipLeadingWhiteSpaceInputStream;
import crawlercommons.sitemaps.sax.DelegatorHandler;
import dev.bloomcrawl.base.url.WebUrl;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import okhttp3.HttpUrl;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.AttributesImpl;

/**
 * Streams the URLs out of one sitemap. crawler-commons would collect them all first, and drop those that {@link
 * java.net.URI} rejects, so they are taken from it as it shows them to its filter.
 */
public final class SitemapReader {
    /** The protocol's limit, after unpacking. */
    public static final int MAX_BYTES = 50 << 20;

    /** The most heap that reading one sitemap takes. */
    public static final int MEMORY = 12 << 20;

    /** The protocol's limit, at which crawler-commons stops reading a text file. */
    private static final int MAX_TEXT_LINES = 50_000;

    /** With the next, this bounds what the XML parser can be made to hold. */
    private static final int MAX_BYTES_BETWEEN_URLS = 2 << 20;

    private static final int MAX_NESTING = 100;

    /** With the white space around it. */
    private static final int LONGEST_DATE = 200;

    private static final Set<String> DATES = Set.of("lastmod", "updated", "pubDate");

    private final WebUrl location;
    private final SitemapKind kind;
    private final BiConsumer<WebUrl, String> sink;
    private final StringBuilder lastmod = new StringBuilder();
    private long bytesSinceUrl;

    /** Tells the crawl's own failures from the document's. */
    private boolean inSink;

    private SitemapReader(WebUrl location, SitemapKind kind, BiConsumer<WebUrl, String> sink) {
        this.location = location;
        this.kind = kind;
        this.sink = sink;
    }

    /** Passes on every URL up to the first fault, with its {@code lastmod} or the empty string, and returns a description of that fault if there is one. */
    public static @Nullable String read(
            InputStream body, SitemapKind kind, WebUrl location, BiConsumer<WebUrl, String> sink) {
        SitemapReader reader = new SitemapReader(location, kind, sink);
        try {
            reader.read(body);
            return null;
        } catch (RuntimeException e) {
            if (reader.inSink) {
                throw e;
            }
            return "the parser failed with " + e.getClass().getSimpleName();
        } catch (SAXException | ParserConfigurationException | IOException e) {
            String cause =
                    (e instanceof SAXParseException at ? "line " + at.getLineNumber() + ": " : "") + e.getMessage();
            return cause.contains("DOCTYPE") ? "it has a DOCTYPE, which could declare entities" : cause;
        }
    }

    private void read(InputStream body) throws IOException, SAXException, ParserConfigurationException {
        URL url = HttpUrl.get(location.toString()).uri().toURL();
        if (kind == SitemapKind.TEXT) {
            new TextParser().parse(url, new Watched(body));
            return;
        }
        SAXParserFactory parsers = SAXParserFactory.newDefaultNSInstance();
        parsers.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        InputStream xml = new SkipLeadingWhiteSpaceInputStream(
                BOMInputStream.builder().setInputStream(new Watched(body)).get());
        SAXParser parser = parsers.newSAXParser();
        // Newer JDKs count each &amp; against these. Without a DOCTYPE no entity can grow.
        parser.setProperty("jdk.xml.maxGeneralEntitySizeLimit", "0");
        parser.setProperty("jdk.xml.totalEntitySizeLimit", "0");
        parser.parse(xml, new XmlHandler(url));
    }

    private void take(@Nullable WebUrl url) {
        bytesSinceUrl = 0;
        if (url != null) {
            inSink = true;
            sink.accept(url, lastmod.toString().strip());
            inSink = false;
        }
    }

    /** Returns a reference in the strict form that the feed handlers need. */
    private @Nullable String asUri(String reference) {
        WebUrl url = location.resolve(reference);
        HttpUrl valid = url == null ? null : HttpUrl.parse(url.toString());
        return valid == null ? null : valid.uri().toString();
    }

    private final class TextParser extends SiteMapParser {
        void parse(URL url, InputStream in) throws IOException {
            setURLFilter((String line) -> {
                take(WebUrl.parse(line));
                return null;
            });
            processText(url, in);
            if (in.read() >= 0) {
                throw new IOException("it has more than " + MAX_TEXT_LINES + " lines");
            }
        }
    }

    private final class XmlHandler extends DelegatorHandler {
        private @Nullable StringBuilder rssLink;
        private boolean inLastmod;
        private int nesting;
        private int skippedNesting;

        XmlHandler(URL url) {
            super(url, false);
            setExtensionNamespaces(Map.of());
            setURLFilter(found -> {
                if (kind == SitemapKind.FEED) {
                    // A feed has other links than its entries', and only the handler can tell them apart.
                    return asUri(found);
                }
                take(location.resolve(found));
                // Refused as a URL, so the handler resets its state but keeps nothing.
                return " ";
            });
        }

        @Override
        public void startElement(String namespace, String name, String prefixed, Attributes attributes)
                throws SAXException {
            if (++nesting > MAX_NESTING) {
                throw new SAXException("it is nested over " + MAX_NESTING + " deep");
            }
            // An image's <loc> would pass for a page's, and a wild date would stop the handler.
            if (skippedNesting > 0 || List.of(Namespace.IMAGE).contains(namespace) || DATES.contains(name)) {
                inLastmod = skippedNesting == 0 && name.equals("lastmod");
                skippedNesting++;
                return;
            }
            int href = attributes.getIndex("href");
            AttributesImpl mended = new AttributesImpl(attributes);
            if (href >= 0 && kind == SitemapKind.FEED) {
                // The handler would take an entry's first link, which may lead to its comments.
                String rel = attributes.getValue("rel");
                mended.setValue(href, rel == null || rel.equals("alternate") ? asUri(attributes.getValue(href)) : null);
            }
            rssLink = kind == SitemapKind.FEED && href < 0 && name.equals("link") ? new StringBuilder() : null;
            super.startElement(namespace, name, prefixed, mended);
            if (name.equals("url")) {
                lastmod.setLength(0);
            }
        }

        @Override
        public void characters(char[] text, int start, int length) throws SAXException {
            if (rssLink != null) {
                rssLink.append(text, start, length);
            } else if (inLastmod) {
                lastmod.append(text, start, Math.min(length, LONGEST_DATE - lastmod.length()));
            } else if (skippedNesting == 0) {
                super.characters(text, start, length);
            }
        }

        @Override
        public void endElement(String namespace, String name, String prefixed) throws SAXException {
            nesting--;
            inLastmod = false;
            if (skippedNesting > 0) {
                skippedNesting--;
                return;
            }
            if (rssLink != null) {
                char[] uri = Objects.requireNonNullElse(asUri(rssLink.toString()), "")
                        .toCharArray();
                super.characters(uri, 0, uri.length);
                rssLink = null;
            }
            super.endElement(namespace, name, prefixed);
            if (getSiteMap() instanceof SiteMap feed) {
                feed.getSiteMapUrls()
                        .forEach(entry -> take(WebUrl.parse(entry.getUrl().toString())));
                feed.getSiteMapUrls().clear();
            }
        }

        /** The handler would pass on the URL that was cut in two. */
        @Override
        public void fatalError(SAXParseException fault) throws SAXException {
            throw fault;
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
