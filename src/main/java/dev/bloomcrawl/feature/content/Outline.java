package dev.bloomcrawl.feature.content;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.jspecify.annotations.Nullable;

/** The blocks of a page with their counts, from one pass over its tree. All that follows reads these. */
final class Outline implements NodeFilter {
    /** A page that shows less than this, and far less than it hides, leaves it to a script to show its content. */
    private static final int NEXT_TO_NO_TEXT = 200;

    /** In document order, so a parent comes before its children. The first is the document. */
    final List<Box> boxes = new ArrayList<>();

    /** What is not shown, and is not counted. */
    final List<Element> unseen = new ArrayList<>();

    /** The inline elements that hold blocks. */
    final Set<Element> wrappers = new HashSet<>();

    /** The distinct class attributes of the blocks. */
    final Set<String> classLists = new HashSet<>();

    /** The same within the main element, and how many blocks of code and definitions that has. */
    final Set<String> classListsInMain = new HashSet<>();

    int referenceBlocks;

    private final Visibility visibility = new Visibility();
    private final Furniture furniture = new Furniture();
    private final List<Element> hidden = new ArrayList<>();
    private final boolean showsHidden;
    private @Nullable Declarations declared;
    private Box current;
    private int openLinks;
    private int openCode;

    private Outline(Document document, boolean showsHidden) {
        this.showsHidden = showsHidden;
        current = new Box(document, null);
        boxes.add(current);
        document.filter(this);
        current.close();
    }

    /** Rewrites the page's {@link Widgets} first. */
    static Outline of(Document document) {
        Widgets.rewrite(document);
        Outline shown = new Outline(document, false);
        int chars = shown.root().chars;
        boolean waitsForScript = chars < NEXT_TO_NO_TEXT
                && shown.hidden.stream()
                                .mapToInt(element -> element.text().length())
                                .sum()
                        > (chars == 0 ? 0 : 2 * NEXT_TO_NO_TEXT);
        return waitsForScript ? new Outline(document, true) : shown;
    }

    Declarations declared() {
        if (declared == null) {
            declared = Declarations.of((Document) root().element);
        }
        return declared;
    }

    Box root() {
        return boxes.get(0);
    }

    @Override
    public FilterResult head(Node node, int depth) {
        if (node instanceof TextNode text) {
            count(text);
        } else if (node instanceof Element element && depth > 0) {
            if (!isShown(element)) {
                unseen.add(element);
                return FilterResult.SKIP_ENTIRELY;
            }
            enter(element);
        }
        return FilterResult.CONTINUE;
    }

    @Override
    public FilterResult tail(Node node, int depth) {
        if (node instanceof Element element && depth > 0) {
            openLinks -= isLink(element) ? 1 : 0;
            openCode -= element.nameIs("pre") ? 1 : 0;
            if (current.element.equals(element)) {
                current.close();
                current = Objects.requireNonNull(current.parent);
            }
        }
        return FilterResult.CONTINUE;
    }

    private boolean isShown(Element element) {
        if (Visibility.isNeverText(element)) {
            if (element.nameIs("head") || element.nameIs("style")) {
                element.getElementsByTag("style").forEach(style -> visibility.readStyleSheet(style.data()));
            }
            current.controls += element.nameIs("button") || element.nameIs("select") ? 1 : 0;
            if (element.nameIs("button")) {
                current.buttons.add(element);
            }
            return false;
        }
        if (furniture.includes(element)) {
            return false;
        }
        if (!showsHidden && visibility.isHidden(element)) {
            hidden.add(element);
            return false;
        }
        return true;
    }

    private void enter(Element element) {
        // A block of code is one unit, whatever it is made of.
        if (openCode == 0 && Tags.isBlock(element)) {
            for (Element above = element.parent();
                    above != null && !above.equals(current.element) && wrappers.add(above); ) {
                above = above.parent();
            }
            current = new Box(element, current);
            boxes.add(current);
            String classes = Tags.attribute(element, "class");
            if (element.attributesSize() > 0) {
                classLists.add(classes);
            }
            if (current.isIn(Landmark.MAIN)) {
                classListsInMain.add(classes);
                referenceBlocks += element.nameIs("pre") || element.nameIs("dl") || Admonitions.isOne(element) ? 1 : 0;
            }
        } else {
            current.ownInlineTags++;
            current.images += element.nameIs("img") ? 1 : 0;
            current.controls += element.nameIs("input") ? 1 : 0;
        }
        if (isLink(element)) {
            openLinks++;
            current.links++;
        }
        openCode += element.nameIs("pre") ? 1 : 0;
    }

    private void count(TextNode node) {
        String text = node.getWholeText();
        int chars = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            chars += c <= ' ' || c == '\u00a0' ? 0 : c >= '\u2e80' && c < '\ud800' ? 3 : 1;
        }
        if (chars > 0) {
            current.ownText.add(node);
            current.ownChars += chars;
            current.ownLinkChars += openLinks > 0 ? chars : 0;
        }
    }

    private static boolean isLink(Element element) {
        return element.nameIs("a") && element.attributes().hasKey("href");
    }
}
