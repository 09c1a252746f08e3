package dev.bloomcrawl.pipeline.parse;

import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.FingerprintGuesser;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** A page as a browser reads it: its encoding, its title and where its links lead. */
public final class HtmlPage {
    /** A long base would otherwise turn a small page into gigabytes of URLs, or of work. */
    private static final long MAX_LINK_CHARACTERS = 24 << 20;

    /**
     * What is wanted of a page.
     *
     * @param agent the crawler's name, for meta elements that address it
     * @param withFacts the scan gathers its {@link #facts} too
     */
    public record Options(String agent, boolean withAssets, boolean withFacts, TreeNeed tree) {
        /** For the links alone. */
        public static Options of(String agent) {
            return new Options(agent, false, false, TreeNeed.NONE);
        }
    }

    /** Pays for all that is made of this page. */
    public final PageMemory.Claim memory;

    private final PageMarkup markup;
    private final Encoding encoding;
    private final WebUrl base;

    private final WebUrl url;
    private final ByteBuffer text;
    private final boolean xml;

    private final SharedTree tree;

    /** Takes the markup if it is known already, from another encoding in which it reads the same. */
    private HtmlPage(
            ByteBuffer text,
            Encoding encoding,
            boolean xml,
            WebUrl url,
            Options options,
            PageMemory.Claim memory,
            @Nullable PageMarkup known) {
        this.memory = memory;
        this.url = url;
        this.text = text;
        this.xml = xml;
        this.encoding = encoding;
        this.tree = new SharedTree(text, encoding, xml, url, memory, options.tree());
        this.markup = known != null ? known : scan(options);
        WebUrl declared = markup.base == null ? null : url.resolve(markup.base, encoding.queryCharset());
        this.base = declared == null ? url.withoutRoute() : declared;
    }

    /**
     * Reads a body. Its encoding is taken from the first of these that gives one: a byte order mark, the Content-Type
     * header, a meta element, an XML declaration, the bytes themselves.
     *
     * @param body starts at the start of its array
     */
    public static HtmlPage read(
            ByteBuffer body,
            ContentKind kind,
            @Nullable String contentType,
            WebUrl url,
            Options options,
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
            return new HtmlPage(text, certain, xml, url, options, memory, null);
        }
        // As a browser does: start in a likely encoding, and start over if the page names another.
        Encoding tentative = Objects.requireNonNullElse(prolog, Encoding.UTF_8);
        HtmlPage first = new HtmlPage(body, tentative, xml, url, options, memory, null);
        PageMarkup markup = first.markup;
        Encoding actual = markup.declaredEncoding;
        if (actual == null) {
            actual = prolog != null || xml ? tentative : Charsets.guess(body);
        }
        if (actual == tentative) {
            return first;
        }
        first.releaseTree();
        boolean readsTheSame = actual.writesMarkupAsAscii() && tentative.writesMarkupAsAscii() && markup.isAscii();
        return new HtmlPage(body, actual, xml, url, options, memory, readsTheSame ? markup : null);
    }

    private PageMarkup scan(Options options) {
        if (!xml) {
            try {
                return LinkScanner.read(text, encoding, options, memory);
            } catch (Tokenizer.Unsure unsure) {
                // The tree decides.
            }
        }
        return TreeReader.read(text, encoding, xml, options, tree, memory);
    }

    /** Returns what an audit needs of it. They have lines if its tree would have positions. */
    public PageFacts facts() {
        return markup.facts != null ? markup.facts : withTree(whole -> PageFacts.of(whole, memory));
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

    /**
     * The same, but for the plain links to known URLs, which are not resolved.
     *
     * @param known gets a {@linkplain FingerprintGuesser guess} for each plain link without a query, and returns whether it has dealt with it
     */
    public boolean forEachLinkUnless(Predicate<Fingerprint> known, BiConsumer<WebUrl, String> sink) {
        References references = markup.references;
        FingerprintGuesser guesser = new FingerprintGuesser(base);
        int baseLength = base.toString().length();
        long characters = 0;
        for (int i = 0; i < references.size() && characters <= MAX_LINK_CHARACTERS; i++) {
            Fingerprint guess = references.guess(i, guesser);
            characters += Math.max(
                    baseLength,
                    guess != null && known.test(guess) ? guesser.length() : resolve(references.get(i), sink));
        }
        return characters <= MAX_LINK_CHARACTERS && !markup.incomplete;
    }

    /** Returns the link's length. */
    private int resolve(String reference, BiConsumer<WebUrl, String> sink) {
        WebUrl link = resolve(reference);
        if (link == null) {
            return 0;
        }
        sink.accept(link, reference);
        return link.toString().length();
    }

    /** Returns what its links say of their targets, by reference as written. Most links say nothing. */
    public Map<String, Hint> hints() {
        return markup.hintsByReference();
    }

    /** Returns the hashes of its text, or null if it cannot be scanned. */
    public @Nullable TextPrint textPrint() {
        return encoding.writesMarkupAsAscii() ? TextScanner.read(new Tokenizer(text, encoding.charset())) : null;
    }

    /** Returns a quick hash of its text, or zero if it has next to none or cannot be scanned. */
    public long textHash() {
        return TextStart.hash(new Tokenizer(text, encoding.charset()), text.remaining());
    }

    /** Returns the bytes of its text that are not blank, or at least the first few thousand. */
    public int textBytes() {
        return TextStart.bytes(new Tokenizer(text, encoding.charset()));
    }

    /** Returns whether any of its elements matches a selector. */
    public boolean has(BoundedSelector selector) {
        return withTree(tree -> !selector.select(tree.document()).isEmpty());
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
        return markup.hasScript
                && !xml
                && (EmptyShells.kindOf(text, encoding, markup.references.size()) != EmptyShells.Kind.NO_SHELL
                        || shows(BrowserSigns::hasEmptyMain));
    }

    /** Returns whether a shell has an element that plainly waits to be filled. */
    public boolean hasEmptyMountPoint() {
        return EmptyShells.kindOf(text, encoding, markup.references.size()) == EmptyShells.Kind.EMPTY_MOUNT_POINT
                || shows(BrowserSigns::hasEmptyMain);
    }

    /** Returns whether it has scripts, and a button that says that it shows more. */
    public boolean offersMore() {
        return markup.hasScript && shows(BrowserSigns::offersMore);
    }

    private interface Sign {
        boolean isIn(BrowserSigns signs, Tokenizer tokens) throws Tokenizer.Unsure;
    }

    private boolean shows(Sign sign) {
        if (!encoding.writesMarkupAsAscii()) {
            return false;
        }
        if (markup.signs == null) {
            markup.signs = BrowserSigns.of(new Tokenizer(text, encoding.charset()));
        }
        try {
            return !markup.signs.isEmpty() && sign.isIn(markup.signs, new Tokenizer(text, encoding.charset()));
        } catch (Tokenizer.Unsure unsure) {
            return false;
        }
    }

    public ScriptProfile scriptProfile() {
        try {
            if (!markup.hasScript) {
                return new ScriptProfile(Set.of(), Set.of());
            }
            return encoding.writesMarkupAsAscii()
                    ? ScriptProfile.read(new Tokenizer(text, encoding.charset()))
                    : ScriptProfile.UNKNOWN;
        } catch (Tokenizer.Unsure unsure) {
            return ScriptProfile.UNKNOWN;
        }
    }

    /** Passes on what it embeds, if that was asked for, and returns false if a limit left some out. */
    public boolean forEachAsset(Consumer<WebUrl> sink) {
        return resolveAll(markup.assets, base, encoding, (link, reference) -> sink.accept(link));
    }

    /** Returns the policy that its meta elements set, if what it embeds was asked for. */
    public @Nullable ReferrerPolicy referrerPolicy() {
        return markup.referrerPolicies.ofPage;
    }

    /** Passes on what it embeds by an element with a policy of its own. */
    public void forEachReferrerPolicy(BiConsumer<WebUrl, ReferrerPolicy> sink) {
        Map<String, ReferrerPolicy> policies = markup.referrerPolicies.ofAssets;
        resolveAll(
                List.copyOf(policies.keySet()),
                base,
                encoding,
                (link, reference) -> sink.accept(link, Objects.requireNonNull(policies.get(reference))));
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

    /** Works on its tree, and leaves that as it is. A page that is very large for the heap is cut. */
    public <T> T withTree(Function<PageTree, T> work) {
        return memory.onACore(() -> tree.use(false, work));
    }

    /** The same for work that changes the tree. Any later reader gets a new one. */
    public <T> T withTreeToPrune(Function<PageTree, T> work) {
        return memory.onACore(() -> tree.use(true, work));
    }

    /** Gives back the memory of the tree, once all its readers are done. */
    public void releaseTree() {
        tree.release();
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
