package dev.bloomcrawl.parse;

import dev.bloomcrawl.system.PageMemory;
import dev.bloomcrawl.url.WebUrl;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** A page as a browser reads it: its encoding, its title and where its links lead. */
public final class HtmlPage {
    /** A long base would otherwise turn a small page into gigabytes of URLs, or of work. */
    private static final long MAX_LINK_CHARACTERS = 24 << 20;

    private static final long SCRIPT = Tokenizer.keyOf("script");
    private static final int HASHED_TEXT = 4000;

    /** Pays for all that is made of this page. */
    public final PageMemory.Claim memory;

    private final PageMarkup markup;
    private final Encoding encoding;
    private final WebUrl base;

    private final WebUrl url;
    private final ByteBuffer text;
    private final boolean xml;

    private HtmlPage(
            PageMarkup markup, Encoding encoding, WebUrl url, ByteBuffer text, boolean xml, PageMemory.Claim memory) {
        this.memory = memory;
        this.url = url;
        this.text = text;
        this.xml = xml;
        this.markup = markup;
        this.encoding = encoding;
        WebUrl declared = markup.base == null ? null : url.resolve(markup.base, encoding.queryCharset());
        this.base = declared == null ? url.withoutRoute() : declared;
    }

    /**
     * Reads a body. Its encoding is taken from the first of these that gives one: a byte order mark, the Content-Type
     * header, a meta element, an XML declaration, the bytes themselves.
     *
     * @param body starts at the start of its array
     * @param agent the crawler's name, for meta elements that address it
     */
    public static HtmlPage read(
            ByteBuffer body,
            ContentKind kind,
            @Nullable String contentType,
            WebUrl url,
            String agent,
            boolean withAssets,
            PageMemory.Claim memory) {
        memory.takeUpTo(PageMarkup.memoryFor(body.remaining()));
        boolean xml = kind == ContentKind.XHTML;
        Encoding marked = Charsets.fromBom(body);
        Encoding certain = marked != null ? marked : Charsets.fromContentType(contentType);
        Encoding prolog = certain != null ? null : Charsets.fromXmlDeclaration(body);
        if (prolog != null && (xml || prolog.name().startsWith("UTF-16"))) {
            certain = prolog;
        }
        if (certain != null) {
            int bom = marked == null ? 0 : marked == Encoding.UTF_8 ? 3 : 2;
            ByteBuffer text = body.duplicate().position(bom);
            return new HtmlPage(parse(text, certain, xml, agent, withAssets, memory), certain, url, text, xml, memory);
        }
        // As a browser does: start in a likely encoding, and start over if the page names another.
        Encoding tentative = Objects.requireNonNullElse(prolog, Encoding.UTF_8);
        PageMarkup markup = parse(body, tentative, xml, agent, withAssets, memory);
        Encoding actual = markup.declaredEncoding;
        if (actual == null) {
            actual = prolog != null || xml ? tentative : Charsets.guess(body);
        }
        boolean readsTheSame = actual == tentative
                || (actual.writesMarkupAsAscii() && tentative.writesMarkupAsAscii() && markup.isAscii());
        return new HtmlPage(
                readsTheSame ? markup : parse(body, actual, xml, agent, withAssets, memory),
                actual,
                url,
                body,
                xml,
                memory);
    }

    private static PageMarkup parse(
            ByteBuffer body,
            Encoding encoding,
            boolean xml,
            String agent,
            boolean withAssets,
            PageMemory.Claim memory) {
        try {
            return xml || withAssets
                    ? TreeReader.read(body, encoding, xml, agent, withAssets, memory)
                    : LinkScanner.read(body, encoding, agent);
        } catch (Tokenizer.Unsure unsure) {
            return TreeReader.read(body, encoding, false, agent, false, memory);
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
        return forEachLinkAsWritten((link, reference) -> sink.accept(link));
    }

    /** The same, with each link's reference as the page wrote it. */
    public boolean forEachLinkAsWritten(BiConsumer<WebUrl, String> sink) {
        return resolveAll(markup.references, base, encoding, sink) && !markup.incomplete;
    }

    /** Returns a quick hash of its text, or zero if it has next to none or cannot be scanned. */
    public long textHash() {
        Tokenizer tokens = new Tokenizer(text, encoding.charset());
        long hash = 0;
        int bytes = 0;
        try {
            while (bytes < HASHED_TEXT && tokens.nextTag()) {
                hash = tokens.hashTextBefore(hash);
                bytes += tokens.textBytesBefore();
                if (!tokens.isEndTag && tokens.name == SCRIPT) {
                    tokens.skipText("script");
                }
            }
        } catch (Tokenizer.Unsure unsure) {
            return 0;
        }
        // Of a long text, only the start is read. The page's size then stands in for the rest.
        return bytes + tokens.textBytesBefore() < 100
                ? 0
                : tokens.hashTextBefore(hash) + (bytes < HASHED_TEXT ? 0 : text.remaining() / 256);
    }

    /** Returns whether any of its elements matches a selector. */
    public boolean has(BoundedSelector selector) {
        return withTree(tree -> !selector.select(tree.document()).isEmpty());
    }

    /** Returns the links that its markup or their words show to be actions, and not pages. */
    public Set<WebUrl> actionLinks() {
        return withTree(tree -> tree.document()
                .selectStream("a[href], area[href]")
                .filter(ActionLinks::isOne)
                .map(link -> resolve(link.attr("href")))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet()));
    }

    /** Returns the charset in which a form is sent: the first known one of its {@code accept-charset}, or the page's. */
    public Charset formCharset(String accepted) {
        return Stream.of(accepted.split("[\\s,]+"))
                .map(Encoding::forLabel)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(encoding)
                .queryCharset();
    }

    public @Nullable WebUrl resolve(String reference) {
        return base.resolve(reference, encoding.queryCharset());
    }

    public boolean hasLinks() {
        return !markup.references.isEmpty();
    }

    /** Returns whether it has scripts and next to no content, as a page does that a browser must build. */
    public boolean looksLikeShell() {
        return markup.isShell != null
                ? markup.isShell
                : markup.hasScript && !xml && EmptyShells.isShell(text, encoding, markup.references.size());
    }

    /** The same for what it embeds, if that was asked for. */
    public boolean forEachAsset(Consumer<WebUrl> sink) {
        return resolveAll(markup.assets, base, encoding, (link, reference) -> sink.accept(link));
    }

    /** Passes on the URLs of its frames. They are among its links too. */
    public void forEachFrame(Consumer<WebUrl> sink) {
        resolveAll(markup.frames, base, encoding, (link, reference) -> sink.accept(link));
    }

    /** Returns the reference by which an element is a link, or null if it is none. */
    public static @Nullable String linkOf(Element element) {
        if (element.attributesSize() == 0) {
            return null;
        }
        PageMarkup one = new PageMarkup("");
        TreeReader.visit(element, one);
        return one.references.isEmpty() ? null : one.references.get(0);
    }

    /** Returns its source as text. Positions in its tree count in this. */
    public String source() {
        return encoding.charset().decode(text.duplicate()).toString();
    }

    /** Builds its tree, and works on it. A page that is very large for the heap is cut. */
    public <T> T withTree(Function<PageTree, T> work) {
        return withTree(false, work);
    }

    /** The same, and its nodes may know their positions in the source. */
    public <T> T withTree(boolean withPositions, Function<PageTree, T> work) {
        return memory.onACore(() -> {
            PageTree tree = PageTree.build(
                    text, encoding, PageTree.parser(xml).setTrackPosition(withPositions), url.toString(), memory);
            try {
                return work.apply(tree);
            } finally {
                memory.giveBack(tree.bytes());
            }
        });
    }

    /** Builds a tree that the caller may keep, outside the crawl's budget. Only markup that multiplies itself is cut. */
    public Document wholeDocument() {
        return PageTree.build(
                        text,
                        encoding,
                        PageTree.parser(xml),
                        url.toString(),
                        PageMemory.apart(Math.max(PageTree.memoryFor(text), memory.limit() / 4)))
                .document();
    }

    /** Returns a reference in full and with its fragment, or null unless that is an http(s) URL. */
    public @Nullable String absolute(String reference) {
        WebUrl link = base.resolve(reference, encoding.queryCharset());
        int hash = reference.indexOf('#');
        return link == null
                ? null
                : link + (hash < 0 ? "" : reference.substring(hash).strip());
    }

    static boolean resolveAll(
            List<String> references, WebUrl base, Encoding encoding, BiConsumer<WebUrl, String> sink) {
        Charset charset = encoding.queryCharset();
        long characters = 0;
        for (String reference : references) {
            WebUrl link = base.resolve(reference, charset);
            characters += Math.max(
                    base.toString().length(), link == null ? 0 : link.toString().length());
            if (characters > MAX_LINK_CHARACTERS) {
                return false;
            }
            if (link != null) {
                sink.accept(link, reference);
            }
        }
        return true;
    }
}
