package dev.bloomcrawl.extract;

import dev.bloomcrawl.parse.BoundedSelector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.select.Evaluator;
import org.jsoup.select.NodeFilter;
import org.jsoup.select.Selector;
import org.jspecify.annotations.Nullable;

/** Which parts of a page are its content: the roots, less what is left out inside them. */
record MainContent(List<Element> roots, Predicate<Element> leftOut) {
    private static final Set<String> NEVER_TEXT = Set.of(
            "head",
            "title",
            "script",
            "style",
            "noscript",
            "template",
            "svg",
            "iframe",
            "select",
            "button",
            "textarea",
            "datalist");
    private static final Set<String> AROUND =
            Set.of("header", "footer", "aside", "banner", "contentinfo", "complementary", "search");
    private static final Pattern AROUND_NAME = Pattern.compile(
            "(?i)(?:^|\\s)(?:(?:site|page|main|top)[-_]?)?(?:nav(?:bar|igation|header|footer)?|menu|sidebar|breadcrumbs?|footer|skip-link)(?:\\s|$)");
    private static final Evaluator MAIN = Selector.evaluatorOf("main, [role=main]");
    private static final Evaluator ARTICLE = Selector.evaluatorOf("article");

    /** Takes what the user's selector matches; failing that {@code main}, the articles, or the body. */
    static MainContent of(Document document, @Nullable BoundedSelector chosen) {
        List<Element> roots = chosen == null ? List.of() : outermost(document, chosen.select(document));
        if (!roots.isEmpty()) {
            return new MainContent(roots, MainContent::isUnseen);
        }
        roots = outermost(document, document.select(MAIN));
        roots = roots.isEmpty() ? outermost(document, document.select(ARTICLE)) : roots;
        return roots.isEmpty()
                ? new MainContent(List.of(document), element -> isNavigation(element) || surrounds(element))
                : new MainContent(roots, MainContent::isNavigation);
    }

    private static List<Element> outermost(Document document, List<Element> selected) {
        Set<Element> matches = new HashSet<>(selected);
        List<Element> roots = new ArrayList<>();
        document.filter((node, depth) -> {
            if (node instanceof Element element
                    && (isUnseen(element) || (matches.contains(element) && roots.add(element)))) {
                return NodeFilter.FilterResult.SKIP_ENTIRELY;
            }
            return NodeFilter.FilterResult.CONTINUE;
        });
        return roots;
    }

    private static boolean isUnseen(Element element) {
        return NEVER_TEXT.contains(element.normalName())
                || (element.hasAttr("hidden") && !element.attr("hidden").equals("until-found"));
    }

    private static boolean isNavigation(Element element) {
        return isUnseen(element)
                || element.nameIs("nav")
                || element.attr("role").equals("navigation");
    }

    /** A wrapper with such a name may hold the whole page, which its main heading shows. */
    private static boolean surrounds(Element element) {
        boolean named = AROUND.contains(element.normalName())
                || AROUND.contains(element.attr("role"))
                || AROUND_NAME.matcher(element.className() + " " + element.id()).find();
        return named
                && !element.nameIs("body")
                && !element.nameIs("html")
                && element.stream().noneMatch(inner -> inner.nameIs("h1"));
    }
}
