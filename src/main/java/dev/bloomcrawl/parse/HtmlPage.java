package dev.bloomcrawl.parse;

import dev.bloomcrawl.url.WebUrl;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A page as a browser reads it: its encoding, its title and where its links lead. */
public final class HtmlPage {
    /** A long base would otherwise turn a small page into gigabytes of URLs, or of work. */
    private static final long MAX_LINK_CHARACTERS = 24 << 20;

    private final Markup markup;
    private final Encoding encoding;
    private final WebUrl base;

    private HtmlPage(Markup markup, Encoding encoding, WebUrl url) {
        this.markup = markup;
        this.encoding = encoding;
        WebUrl declared = markup.base == null ? null : url.resolve(markup.base, encoding.queryCharset());
        this.base = declared == null ? url : declared;
    }

    /**
     * Reads a body. Its encoding is taken from the first of these that gives one: a byte order mark, the Content-Type
     * header, a meta element, an XML declaration, the bytes themselves.
     *
     * @param body starts at the start of its array
     * @param agent the crawler's name, for meta elements that address it
     */
    public static HtmlPage read(
            ByteBuffer body, ContentKind kind, @Nullable String contentType, WebUrl url, String agent) {
        boolean xml = kind == ContentKind.XHTML;
        Encoding marked = Charsets.fromBom(body);
        Encoding certain = marked != null ? marked : Charsets.fromContentType(contentType);
        Encoding prolog = certain != null ? null : Charsets.fromXmlDeclaration(body);
        if (prolog != null && (xml || prolog.name().startsWith("UTF-16"))) {
            certain = prolog;
        }
        if (certain != null) {
            int bom = marked == null ? 0 : marked == Encoding.UTF_8 ? 3 : 2;
            return new HtmlPage(parse(body.duplicate().position(bom), certain, xml, agent), certain, url);
        }
        // As a browser does: start in a likely encoding, and start over if the page names another.
        Encoding tentative = Objects.requireNonNullElse(prolog, Encoding.UTF_8);
        Markup markup = parse(body, tentative, xml, agent);
        Encoding actual = markup.declaredEncoding;
        if (actual == null) {
            actual = prolog != null || xml ? tentative : Charsets.guess(body);
        }
        return new HtmlPage(actual == tentative ? markup : parse(body, actual, xml, agent), actual, url);
    }

    private static Markup parse(ByteBuffer body, Encoding encoding, boolean xml, String agent) {
        try {
            return xml ? TreeReader.read(body, encoding, true, agent) : Scanner.read(body, encoding, agent);
        } catch (Tokenizer.Unsure unsure) {
            return TreeReader.read(body, encoding, false, agent);
        }
    }

    public Encoding encoding() {
        return encoding;
    }

    public @Nullable String title() {
        return markup.title == null || markup.title.isEmpty() ? null : markup.title;
    }

    public @Nullable WebUrl canonical() {
        return markup.canonical == null ? null : base.resolve(markup.canonical, encoding.queryCharset());
    }

    public RobotsTags robots() {
        return markup.robots;
    }

    /** Passes on the http(s) links in order, with repeats, and returns false if a limit left some out. */
    public boolean forEachLink(Consumer<WebUrl> sink) {
        Charset charset = encoding.queryCharset();
        long characters = 0;
        for (String reference : markup.references) {
            WebUrl link = base.resolve(reference, charset);
            characters += Math.max(
                    base.toString().length(), link == null ? 0 : link.toString().length());
            if (characters > MAX_LINK_CHARACTERS) {
                return false;
            }
            if (link != null) {
                sink.accept(link);
            }
        }
        return !markup.incomplete;
    }
}
