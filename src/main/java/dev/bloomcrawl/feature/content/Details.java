package dev.bloomcrawl.feature.content;

import com.dynatrace.hash4j.hashing.HashStream64;
import dev.bloomcrawl.base.text.Stamps;
import dev.bloomcrawl.base.url.FileTypes;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.pipeline.parse.Assets;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;

/**
 * The figures, media and links of a page before it is pruned. The main content is a guess, so it may lack the very size,
 * picture or download that tells two products apart. Only what the markup names as the page's frame is left out.
 */
final class Details implements NodeFilter {
    private static final int CONTENT = Landmark.MAIN.bit() | Landmark.ARTICLE.bit();
    private static final int MENUS = Landmark.NAVIGATION.bit() | Landmark.DIALOG.bit();
    private static final int MARGINS = Landmark.HEADER.bit() | Landmark.FOOTER.bit() | Landmark.ASIDE.bit();
    private static final Set<String> UNSHOWN = Set.of("head", "noscript", "template");
    private static final Pattern MENU_NAME =
            Pattern.compile("(?i)(?<!\\S)(?:nav|navbar|navigation|breadcrumbs?)(?!\\S)");
    private static final Pattern MARGIN_NAME =
            Pattern.compile("(?i)(?<!\\S)(?:site-?)?(?:header|footer|sidebar)(?!\\S)");

    final HashStream64 figures = MainText.newHash();
    final HashStream64 media = MainText.newHash();

    /** The references of the links in what the page marks as its content, and of those to files anywhere. */
    final List<String> links = new ArrayList<>();

    private final HtmlPage page;
    private final StringBuilder line = new StringBuilder();
    private boolean lineEnded;
    private boolean lineIsContent;
    private int openContent;

    private Details(HtmlPage page) {
        this.page = page;
    }

    static Details of(HtmlPage page, List<Element> roots) {
        Details details = new Details(page);
        for (Element root : roots) {
            root.filter(details);
            details.lineEnded = true;
        }
        details.addLine(!details.lineIsContent);
        return details;
    }

    @Override
    public FilterResult head(Node node, int depth) {
        if (node instanceof TextNode text && !text.isBlank()) {
            if (lineEnded) {
                addLine(false);
            }
            lineIsContent = openContent > 0;
            line.append(text.text().strip()).append(' ');
        } else if (node instanceof Element element) {
            if (depth > 0 && isFrame(element)) {
                return FilterResult.SKIP_ENTIRELY;
            }
            String reference = element.attr(element.nameIs("form") ? "action" : "href");
            if (openContent > 0 ? Assets.namesAFile(reference) : leadsToFile(reference)) {
                links.add(reference.strip());
            } else if (openContent == 0 && element.nameIs("a") && Assets.namesAFile(reference)) {
                // A menu's entry, a teaser or a banner.
                return FilterResult.SKIP_ENTIRELY;
            }
            if (Media.add(page, element, media)) {
                return FilterResult.SKIP_ENTIRELY;
            }
            cross(element, 1);
        }
        return FilterResult.CONTINUE;
    }

    @Override
    public FilterResult tail(Node node, int depth) {
        if (node instanceof Element element) {
            cross(element, -1);
        }
        return FilterResult.CONTINUE;
    }

    private void cross(Element element, int step) {
        lineEnded |= Tags.isBlock(element);
        openContent += (Landmark.bitsOf(element) & CONTENT) != 0 ? step : 0;
    }

    private void addLine(boolean isTrailer) {
        String text = Stamps.strip(line.toString().strip(), isTrailer);
        if (Stamps.hasFigure(text)) {
            figures.putString(text);
        }
        line.setLength(0);
        lineEnded = false;
    }

    private boolean leadsToFile(String reference) {
        WebUrl target = Assets.namesAFile(reference) ? page.resolve(reference) : null;
        return target != null && FileTypes.isFile(target);
    }

    /** An article's own header, footer and sidebar belong to it. */
    private boolean isFrame(Element element) {
        String names = element.attributesSize() == 0 ? "" : element.id() + " " + Tags.attribute(element, "class");
        int bits = Landmark.bitsOf(element);
        return UNSHOWN.contains(element.normalName())
                || (bits & MENUS) != 0
                || MENU_NAME.matcher(names).find()
                || (openContent == 0
                        && ((bits & MARGINS) != 0 || MARGIN_NAME.matcher(names).find()));
    }
}
