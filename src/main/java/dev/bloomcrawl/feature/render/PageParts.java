package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.pipeline.RenderedPage;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;

/** The text and links of a page as the server sent it, with which its rendered form is compared. */
final class PageParts {
    /**
     * What scripts added to one page.
     *
     * @param page a hash of the server's text, which tells one page under two URLs from two pages
     * @param all a hash for each text and link
     * @param useful those but the links to URLs that the crawl knows anyway
     * @param isContent text was added to the main content. That counts even if the other samples get the same, as three may all say "In stock"
     */
    record Additions(long page, Set<Long> all, Set<Long> useful, boolean hasText, boolean isContent) {}

    private static final Set<String> NO_TEXT =
            Set.of("head", "script", "style", "template", "noscript", "svg", "iframe", "button", "select", "textarea");
    private static final Set<String> FURNITURE = Set.of("nav", "aside", "dialog", "header", "footer");
    private static final Pattern FURNITURE_ROLE =
            Pattern.compile("navigation|banner|contentinfo|(?:alert)?dialog|complementary|search|tooltip");
    private static final Pattern HIDING_STYLE = Pattern.compile("display\\s*:\\s*none");
    private static final Pattern NO_LETTERS = Pattern.compile("[^\\p{L}\\p{N}]+");
    private static final Pattern NUMBER = Pattern.compile("\\d++");
    private static final int MOST_ADDITIONS = 5000;
    private static final int MOST_TEXT = 1 << 20;

    /** The characters that one comparison may search, as each text may be looked for in the whole page. */
    private static final long SEARCH_BUDGET = 200_000_000;

    private record Text(String written, String letters, boolean isFurniture, boolean inMain) {}

    /** Without blanks and signs, so that it does not matter how a script splits it into elements. */
    private final String letters;

    /** A number that is added may be a part of another by chance, so numbers are compared whole. */
    private final Set<String> numbers;

    private final Set<Fingerprint> links;

    private PageParts(String letters, Set<String> numbers, Set<Fingerprint> links) {
        this.numbers = numbers;
        this.letters = letters;
        this.links = links;
    }

    static PageParts of(Visit visit) {
        StringBuilder letters = new StringBuilder();
        Set<String> numbers = new HashSet<>();
        for (Text text : textsOf(visit)) {
            letters.append(text.letters());
            numbersOf(text).forEach(numbers::add);
        }
        return new PageParts(
                letters.toString(), numbers, new HashSet<>(linksOf(visit).keySet()));
    }

    /** Takes the same visit once it is rendered. */
    Additions compareWith(Visit rendered, Predicate<Fingerprint> isKnown) {
        Set<Long> all = new HashSet<>();
        boolean inMain = false;
        int at = 0;
        long searched = 0;
        for (Text text : textsOf(rendered)) {
            if (text.isFurniture() || searched > SEARCH_BUDGET || all.size() > MOST_ADDITIONS) {
                continue;
            }
            int found = letters.indexOf(text.letters(), at);
            searched += found < 0 ? letters.length() : found - at;
            found = found < 0 ? letters.indexOf(text.letters()) : found;
            at = found < 0 ? at : found;
            boolean isAdded = found < 0 || !numbersOf(text).allMatch(numbers::contains);
            if (isAdded && all.add(Fingerprint.of(text.letters()).low())) {
                inMain |= text.inMain();
            }
        }
        Set<Long> useful = new HashSet<>(all);
        boolean hasText = !all.isEmpty();
        linksOf(rendered).forEach((link, url) -> {
            QueuedUrl entry =
                    QueuedUrl.of(url, Kind.PAGE, 1, rendered.entry.url().toString());
            if (all.size() <= MOST_ADDITIONS && !links.contains(link) && rendered.policy.refusal(entry) == null) {
                all.add(link.low());
                if (!isKnown.test(link)) {
                    useful.add(link.low());
                }
            }
        });
        boolean isContent = inMain || searched > SEARCH_BUDGET || useful.size() > MOST_ADDITIONS;
        return new Additions(Fingerprint.of(letters).low(), all, useful, hasText, isContent);
    }

    private static Stream<String> numbersOf(Text text) {
        return NUMBER.matcher(text.written()).results().map(MatchResult::group);
    }

    private static Map<Fingerprint, WebUrl> linksOf(Visit visit) {
        Map<Fingerprint, WebUrl> links = new HashMap<>();
        visit.forEachLink(link -> links.put(visit.policy.fingerprint(link, Kind.PAGE), link));
        return links;
    }

    private static List<Text> textsOf(Visit visit) {
        HtmlPage html = visit.html();
        if (html == null) {
            return List.of();
        }
        TextFinder finder = new TextFinder();
        finder.add(Objects.requireNonNullElse(html.title(), ""));
        html.withTree(tree -> tree.document().filter(finder));
        return finder.texts;
    }

    private static final class TextFinder implements NodeFilter {
        final List<Text> texts = new ArrayList<>();
        private int length;

        /** The depth of the outermost element of each kind that is open, or zero. */
        private int furniture;

        private int main;

        @Override
        public FilterResult head(Node node, int depth) {
            if (node instanceof TextNode text) {
                add(text.getWholeText());
            } else if (node instanceof Element element) {
                if (NO_TEXT.contains(element.normalName()) || isHidden(element) || isControlOrDate(element)) {
                    return FilterResult.SKIP_ENTIRELY;
                }
                String name = element.normalName();
                String role = element.attr("role");
                boolean isPartOfMain = main > 0 && (name.equals("header") || name.equals("footer"));
                if (furniture == 0
                        && !isPartOfMain
                        && (FURNITURE.contains(name)
                                || FURNITURE_ROLE.matcher(role).matches())) {
                    furniture = depth;
                } else if (main == 0 && (name.equals("main") || name.equals("article") || role.equals("main"))) {
                    main = depth;
                }
            }
            return length > MOST_TEXT ? FilterResult.STOP : FilterResult.CONTINUE;
        }

        @Override
        public FilterResult tail(Node node, int depth) {
            furniture = depth == furniture ? 0 : furniture;
            main = depth == main ? 0 : main;
            return FilterResult.CONTINUE;
        }

        void add(String text) {
            String letters = NO_LETTERS.matcher(text).replaceAll("");
            if (!letters.isEmpty()) {
                length += letters.length() + 8;
                texts.add(new Text(text, letters, furniture > 0, main > 0));
            }
        }

        /** Scripts relabel these as they please: "Skip to content", "[hide]", or "3 days ago" for a date. */
        private static boolean isControlOrDate(Element element) {
            return element.nameIs("time")
                    || element.hasAttr("datetime")
                    || element.attr("role").equals("button")
                    || (element.nameIs("a") && element.attr("href").matches("#(?![!/]).*|javascript:.*"));
        }

        /** React streams a page's late parts as hidden elements with such ids, and they are read without a browser. */
        private static boolean isHidden(Element element) {
            return element.hasAttr(RenderedPage.HIDDEN_MARK)
                    || (element.hasAttr("hidden") && !element.id().startsWith("S:"))
                    || HIDING_STYLE.matcher(element.attr("style")).find();
        }
    }
}
