package dev.bloomcrawl.pipeline.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.system.CharBudget;
import dev.bloomcrawl.base.system.PageMemory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** What an audit needs of a page's markup, with nothing resolved yet. {@link DetailScanner} or the page's tree fills it in. */
public final class PageFacts {
    static final int LONGEST_WORDS = 100;

    private static final int LONGEST_DESCRIPTION = 2000;
    private static final int LEAST_TEXT = 90;
    private static final Pattern FILE_REL = Pattern.compile("(?i)stylesheet|icon");

    /** What a reference is for. */
    public enum Role {
        LINK,
        CANONICAL,
        /** A frame, or an object that may be a page. */
        EMBEDDED,
        /** An image, a script or a style sheet, which no page can stand in for. */
        FILE,
        IMAGE_WITHOUT_ALT,
        /** The picture that other sites show for a link to this page. */
        PREVIEW
    }

    /**
     * The first place at which a page has a reference in one role.
     *
     * @param line from 1, or zero if that is unknown
     */
    public record Mention(Role role, String reference, String words, int line, boolean inTemplate) {}

    private final Set<String> ids = new LinkedHashSet<>();
    private final List<Mention> mentions = new ArrayList<>();
    private final Set<String> linked = new HashSet<>();
    private final Set<String> otherwiseMentioned = new HashSet<>();
    private final CharBudget budget;
    private String description = "";
    private boolean forwards;
    private boolean isCut;

    @Nullable
    String heading;

    /** These two are of the bytes of its text that are not blank. */
    long textHash;

    long textBytes;

    PageFacts(PageMemory.Claim memory) {
        budget = new CharBudget(memory);
    }

    static PageFacts of(PageTree tree, PageMemory.Claim memory) {
        PageFacts facts = new PageFacts(memory);
        tree.document().forEach(element -> {
            if (facts.heading == null && element.nameIs("h1")) {
                facts.heading = wordsOf(element);
            }
            if (element.attributesSize() > 0 || element.nameIs("style")) {
                facts.id(element.id());
                facts.id(element.nameIs("a") ? element.attr("name") : "");
                int line = Math.max(0, element.sourceRange().start().lineNumber());
                facts.element(element, line, element.hasParent() && isInTemplate(element));
            }
        });
        for (byte each : tree.document().body().text().getBytes(UTF_8)) {
            if (each != ' ') {
                facts.textHash = facts.textHash * 1_000_003 + each;
                facts.textBytes++;
            }
        }
        facts.isCut = tree.cut();
        return facts;
    }

    /** Returns what a fragment can name in the page. */
    public Set<String> ids() {
        return ids;
    }

    public List<Mention> mentions() {
        return mentions;
    }

    public String description() {
        return description;
    }

    /** Returns the words of its first h1, or null if it has none. */
    public @Nullable String heading() {
        return heading;
    }

    /** Returns a hash of its text, or the empty string if it has next to none. */
    public String textHash() {
        return textBytes < LEAST_TEXT ? "" : Long.toHexString(textHash);
    }

    /** Returns whether it has a meta refresh that leads elsewhere. */
    public boolean forwards() {
        return forwards;
    }

    /** Returns whether a limit left something out. */
    public boolean isCut() {
        return isCut || budget.isSpent();
    }

    void id(@Nullable String id) {
        if (id != null && !id.isEmpty() && !budget.isSpent() && ids.add(id)) {
            budget.spend(8L + id.length());
        }
    }

    /** Returns whether a link is not known yet. The caller then {@linkplain #add adds} it. */
    boolean isNewLink(String reference) {
        return !budget.isSpent() && linked.add(reference);
    }

    void add(Mention mention) {
        mentions.add(mention);
        budget.spend(16L + mention.reference().length() + mention.words().length());
    }

    /** Takes what an element links to, embeds and says of the page. */
    void element(Element element, int line, boolean inTemplate) {
        boolean isMeta = element.nameIs("meta");
        if (isMeta && description.isEmpty() && element.attr("name").equalsIgnoreCase("description")) {
            description = cut(element.attr("content").strip(), LONGEST_DESCRIPTION);
        }
        String link = HtmlPage.linkOf(element);
        if (link != null) {
            forwards |= isMeta;
            boolean canonical = element.nameIs("link")
                    && element.attr("rel").toLowerCase(Locale.ROOT).contains("canonical");
            boolean frame = element.nameIs("iframe") || element.nameIs("frame");
            mention(canonical ? Role.CANONICAL : frame ? Role.EMBEDDED : Role.LINK, link, element, line, inTemplate);
        }
        String withoutAlt = lacksAlt(element) ? Assets.imageSource(element) : "";
        Assets.collect(element, asset -> {
            if (Assets.namesAFile(asset)) {
                mention(
                        asset.equals(withoutAlt) ? Role.IMAGE_WITHOUT_ALT : roleOfAsset(element),
                        asset,
                        element,
                        line,
                        inTemplate);
            }
        });
    }

    private void mention(Role role, String reference, Element element, int line, boolean inTemplate) {
        if (role == Role.LINK ? isNewLink(reference) : !budget.isSpent() && otherwiseMentioned.add(role + reference)) {
            add(new Mention(role, reference, wordsOf(element), line, inTemplate));
        }
    }

    private static Role roleOfAsset(Element element) {
        return switch (element.normalName()) {
            case "meta" -> Role.PREVIEW;
            case "object", "embed", "iframe", "use" -> Role.EMBEDDED;
            case "link" -> FILE_REL.matcher(element.attr("rel")).find() ? Role.FILE : Role.EMBEDDED;
            default -> Role.FILE;
        };
    }

    private static boolean isInTemplate(Element element) {
        for (Element above = element.parent(); above != null; above = above.parent()) {
            if (above.nameIs("template")) {
                return true;
            }
        }
        return false;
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

    static String cut(String text, int most) {
        return text.length() > most ? text.substring(0, most) + "…" : text;
    }
}
