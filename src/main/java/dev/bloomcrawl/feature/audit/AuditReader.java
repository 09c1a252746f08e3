package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.system.CharBudget;
import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.pipeline.page.PageAudit;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;
import dev.bloomcrawl.pipeline.parse.Assets;
import dev.bloomcrawl.pipeline.parse.CssLinks;
import dev.bloomcrawl.pipeline.parse.Encoding;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import dev.bloomcrawl.pipeline.parse.LinkHeaders;
import dev.bloomcrawl.pipeline.parse.PageTree;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Gathers what the audit's rules need to know of a page. */
public final class AuditReader {
    private static final int LONGEST_WORDS = 100;
    private static final int LONGEST_VALUE = 2000;
    private static final int LEAST_TEXT = 100;

    /** A scheme that is neither http(s) nor a slip of the finger for it. */
    private static final Pattern OTHER_SCHEME = Pattern.compile("(?is)(?!(?:h*t+p+s*|htt?s):)[a-z][a-z0-9+.-]*:.*");

    private final HtmlPage page;
    private final BiFunction<WebUrl, String, WebUrl> routed;
    private final CharBudget budget;
    private final Set<String> ids = new LinkedHashSet<>();
    private final Map<String, Link> links = new LinkedHashMap<>();
    private String description = "";
    private @Nullable String heading;
    private boolean forwards;

    private AuditReader(HtmlPage page, BiFunction<WebUrl, String, WebUrl> routed) {
        this.page = page;
        this.routed = routed;
        this.budget = new CharBudget(page.memory);
    }

    /**
     * Reads a page.
     *
     * @param routed gives a link the route that its reference names, if routes are URLs in this crawl
     */
    public static PageAudit read(
            HtmlPage page, @Nullable LinkHeaders headers, WebUrl url, BiFunction<WebUrl, String, WebUrl> routed) {
        return page.withTree(tree -> new AuditReader(page, routed).read(tree, headers, url.toString()));
    }

    /** Reads a style sheet. */
    public static PageAudit readCss(
            ByteBuffer body, @Nullable String contentType, WebUrl url, PageMemory.Claim memory) {
        Encoding encoding = CssLinks.encodingOf(body, contentType);
        String css = encoding.charset().decode(body).toString();
        CharBudget budget = new CharBudget(memory);
        Map<WebUrl, Link> links = new LinkedHashMap<>();
        int[] counted = {0, 1};
        CssLinks.scan(css, (reference, start, end) -> {
            for (; counted[0] < start; counted[0]++) {
                counted[1] += css.charAt(counted[0]) == '\n' ? 1 : 0;
            }
            WebUrl link = Assets.namesAFile(reference) && !budget.isSpent()
                    ? url.resolve(reference, encoding.queryCharset())
                    : null;
            if (link != null
                    && links.putIfAbsent(link, new Link(Use.EMBEDDED, link.toString(), "", "", counted[1])) == null) {
                budget.spend(link.toString().length());
            }
        });
        return new PageAudit("", null, "", false, false, List.of(), links.values(), budget.isSpent());
    }

    private PageAudit read(PageTree tree, @Nullable LinkHeaders headers, String url) {
        Document document = tree.document();
        document.forEach(this::visit);
        if (headers != null) {
            addHeaders(headers);
        }
        links.values()
                .removeIf(link -> link.use() == Use.LINK
                        && link.url().equals(url)
                        && (link.fragment().isEmpty() || ids.contains(link.fragment())));
        String text = document.body().text();
        return new PageAudit(
                description,
                heading,
                text.length() < LEAST_TEXT
                        ? ""
                        : Long.toHexString(Fingerprint.of(text).low()),
                forwards,
                page.looksLikeShell(),
                ids,
                links.values(),
                tree.cut() || budget.isSpent());
    }

    private void visit(Element element) {
        if (heading == null && element.nameIs("h1")) {
            heading = wordsOf(element);
        }
        if (budget.isSpent() || (element.attributesSize() == 0 && !element.nameIs("style"))) {
            return;
        }
        addId(element.id());
        addId(element.nameIs("a") ? element.attr("name") : "");
        if (description.isEmpty()
                && element.nameIs("meta")
                && element.attr("name").equalsIgnoreCase("description")) {
            description = cut(element.attr("content").strip(), LONGEST_VALUE);
        }
        String reference = HtmlPage.linkOf(element);
        if (reference != null) {
            forwards |= element.nameIs("meta");
            boolean canonical = element.nameIs("link")
                    && element.attr("rel").toLowerCase(Locale.ROOT).contains("canonical");
            boolean frame = element.nameIs("iframe") || element.nameIs("frame");
            add(canonical ? Use.CANONICAL : frame ? Use.EMBEDDED : Use.LINK, reference, element);
        }
        String shown = lacksAlt(element) ? Assets.imageSource(element) : "";
        Assets.collect(element, asset -> {
            if (Assets.namesAFile(asset)) {
                add(asset.equals(shown) ? Use.IMAGE_WITHOUT_ALT : Use.EMBEDDED, asset, element);
            }
        });
    }

    /** One that the page has too is not listed twice. */
    private void addHeaders(LinkHeaders headers) {
        Set<String> known = links.values().stream()
                .map(link -> link.use() + " " + link.url())
                .collect(Collectors.toSet());
        BiConsumer<Use, WebUrl> add = (use, url) -> {
            String key = use + " " + url;
            if (!budget.isSpent() && !known.contains(key)) {
                links.put(key, new Link(use, url.toString(), "", "", 0));
                budget.spend(16L + key.length());
            }
        };
        WebUrl canonical = headers.canonical();
        headers.forEachLink((link, reference) -> add.accept(link.equals(canonical) ? Use.CANONICAL : Use.LINK, link));
        headers.forEachAsset(asset -> add.accept(Use.EMBEDDED, asset));
    }

    private void addId(String id) {
        if (!id.isEmpty() && ids.add(id)) {
            budget.spend(8L + id.length());
        }
    }

    private void add(Use use, String reference, Element element) {
        String key = use + " " + reference;
        if (links.containsKey(key) || budget.isSpent()) {
            return;
        }
        WebUrl resolved = page.resolve(reference);
        int line = Math.max(0, element.sourceRange().start().lineNumber());
        Link link;
        if (resolved != null) {
            WebUrl url = routed.apply(resolved, reference);
            int hash = url.hasRoute() ? -1 : reference.indexOf('#');
            link = new Link(
                    use,
                    url.toString(),
                    hash < 0 ? "" : reference.substring(hash + 1).stripTrailing(),
                    wordsOf(element),
                    line);
        } else if (!OTHER_SCHEME.matcher(reference.strip()).matches()) {
            link = new Link(Use.MALFORMED, cut(reference, LONGEST_VALUE), "", wordsOf(element), line);
        } else {
            return;
        }
        links.put(key, link);
        budget.spend(16L
                + link.url().length()
                + link.fragment().length()
                + link.words().length());
    }

    private static boolean lacksAlt(Element element) {
        return element.nameIs("img")
                && Stream.of("alt", "aria-label", "aria-labelledby", "aria-hidden")
                        .noneMatch(element::hasAttr)
                && !element.attr("role").matches("presentation|none");
    }

    /** Returns what a reader sees or hears of an element. */
    private static String wordsOf(Element element) {
        String words = element.nameIs("a") || element.nameIs("h1") ? element.text() : element.attr("alt");
        Element picture = words.isEmpty() && element.nameIs("a") ? element.selectFirst("img[alt]") : null;
        return cut(
                picture != null ? picture.attr("alt") : words.isEmpty() ? element.attr("aria-label") : words,
                LONGEST_WORDS);
    }

    private static String cut(String text, int most) {
        return text.length() > most ? text.substring(0, most) + "…" : text;
    }
}
