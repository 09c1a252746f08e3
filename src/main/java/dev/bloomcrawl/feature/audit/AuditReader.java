package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.system.CharBudget;
import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.PageAudit;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;
import dev.bloomcrawl.pipeline.parse.Assets;
import dev.bloomcrawl.pipeline.parse.CssLinks;
import dev.bloomcrawl.pipeline.parse.Encoding;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import dev.bloomcrawl.pipeline.parse.LinkHeaders;
import dev.bloomcrawl.pipeline.parse.PageFacts;
import dev.bloomcrawl.pipeline.parse.PageFacts.Mention;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers what the audit's rules need to know of a page. */
final class AuditReader {
    private static final int LONGEST_VALUE = 2000;

    /** A scheme that is neither http(s), nor a slip of the finger for it, nor a file on the author's disk. */
    private static final Pattern OTHER_SCHEME =
            Pattern.compile("(?is)(?!(?:h*t+p+s*|htt?s|file|[a-z]):)[a-z][a-z0-9+.-]*:.*");

    private static final Pattern NAMES_A_HOST = Pattern.compile("(?i)\\s*(?:[a-z]+:|[/\\\\]{2})");
    private static final Pattern PLACEHOLDER = Pattern.compile("[{}]|<%|\\[\\[|__\\w+__");

    private final HtmlPage page;
    private final Visit visit;
    private final Predicate<WebUrl> missesBase;
    private final CharBudget budget;
    private final List<Link> links = new ArrayList<>();

    private AuditReader(HtmlPage page, Visit visit, Predicate<WebUrl> missesBase) {
        this.page = page;
        this.visit = visit;
        this.missesBase = missesBase;
        this.budget = new CharBudget(page.memory);
    }

    /**
     * Reads a page.
     *
     * @param missesBase tells the URLs that are on a folder's host, but not in the folder
     */
    static PageAudit read(HtmlPage page, Visit visit, Predicate<WebUrl> missesBase) {
        return new AuditReader(page, visit, missesBase).read(page.facts());
    }

    /** Reads a style sheet. */
    static PageAudit readCss(
            ByteBuffer body,
            @Nullable String contentType,
            WebUrl url,
            PageMemory.Claim memory,
            Predicate<WebUrl> missesBase) {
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
            boolean isOffBase = link != null
                    && missesBase.test(link)
                    && !NAMES_A_HOST.matcher(reference).lookingAt();
            if (link != null
                    && links.putIfAbsent(
                                    link,
                                    new Link(isOffBase ? Use.OFF_BASE : Use.FILE, link.toString(), "", "", counted[1]))
                            == null) {
                budget.spend(link.toString().length());
            }
        });
        return new PageAudit("", null, "", false, false, List.of(), links.values(), budget.isSpent());
    }

    private PageAudit read(PageFacts facts) {
        String own = visit.entry.url().toString();
        for (Mention mention : facts.mentions()) {
            boolean isToBeFilledIn = mention.inTemplate()
                    && PLACEHOLDER.matcher(mention.reference()).find();
            Link link = isToBeFilledIn || budget.isSpent() ? null : linkOf(mention);
            boolean isSettled = link == null
                    || (link.use() == Use.LINK
                            && link.url().equals(own)
                            && (link.fragment().isEmpty() || facts.ids().contains(link.fragment())));
            if (link != null && !isSettled) {
                links.add(link);
                budget.spend(16L + link.url().length());
            }
        }
        LinkHeaders headers = visit.linkHeaders();
        if (headers != null) {
            addHeaders(headers);
        }
        return new PageAudit(
                facts.description(),
                facts.heading(),
                facts.textHash(),
                facts.forwards(),
                page.looksLikeShell(),
                facts.ids(),
                links,
                facts.isCut() || budget.isSpent());
    }

    private @Nullable Link linkOf(Mention mention) {
        String reference = mention.reference();
        WebUrl resolved = page.resolve(reference);
        if (resolved == null) {
            String shown = reference.substring(0, Math.min(reference.length(), LONGEST_VALUE));
            return OTHER_SCHEME.matcher(reference.strip()).matches()
                    ? null
                    : new Link(Use.MALFORMED, shown, "", mention.words(), mention.line());
        }
        WebUrl url = visit.withRoute(resolved, reference);
        int hash = url.hasRoute() ? -1 : reference.indexOf('#');
        // The URL standard drops these wherever they stand.
        String fragment = hash < 0
                ? ""
                : reference
                        .substring(hash + 1)
                        .stripTrailing()
                        .replace("\t", "")
                        .replace("\n", "")
                        .replace("\r", "");
        Use use = missesBase.test(url) && !NAMES_A_HOST.matcher(reference).lookingAt()
                ? Use.OFF_BASE
                : switch (mention.role()) {
                    case LINK -> Use.LINK;
                    case CANONICAL -> Use.CANONICAL;
                    case EMBEDDED -> Use.EMBEDDED;
                    case FILE -> Use.FILE;
                    case IMAGE_WITHOUT_ALT -> Use.IMAGE_WITHOUT_ALT;
                    case PREVIEW -> Use.PREVIEW;
                };
        return new Link(use, url.toString(), fragment, mention.words(), mention.line());
    }

    /** One that the page has too is not listed twice. */
    private void addHeaders(LinkHeaders headers) {
        Set<String> known = links.stream()
                .map(link -> (link.use().isEmbedded() ? Use.EMBEDDED : link.use()) + " " + link.url())
                .collect(Collectors.toCollection(HashSet::new));
        BiConsumer<Use, WebUrl> add = (use, url) -> {
            if (!budget.isSpent() && known.add(use + " " + url)) {
                links.add(new Link(use, url.toString(), "", "", 0));
                budget.spend(16L + url.toString().length());
            }
        };
        WebUrl canonical = headers.canonical();
        headers.forEachLink((link, reference) -> {
            if (link.equals(canonical) || !link.equals(visit.entry.url())) {
                add.accept(link.equals(canonical) ? Use.CANONICAL : Use.LINK, link);
            }
        });
        headers.forEachAsset(asset -> add.accept(Use.EMBEDDED, asset));
    }
}
