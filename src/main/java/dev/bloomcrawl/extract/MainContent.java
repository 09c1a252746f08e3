package dev.bloomcrawl.extract;

import dev.bloomcrawl.parse.BoundedSelector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.jspecify.annotations.Nullable;

/** Finds a page's main content, and removes all else from its tree. */
final class MainContent {
    private MainContent() {}

    /** Returns the elements that are left to write. What the user's selector matches wins over any guess. */
    static List<Element> prune(Outline outline, @Nullable BoundedSelector chosen) {
        Element document = outline.root().element;
        Set<Element> matches = chosen == null ? Set.of() : new HashSet<>(chosen.select(document));
        outline.unseen.forEach(Element::remove);
        List<Element> roots = outermost(document, matches);
        if (!roots.isEmpty()) {
            return roots;
        }
        choose(outline, ContentModel::shipped);
        removeUnkept(outline.root(), true);
        return List.of(document);
    }

    /** Marks the boxes whose own text is content. */
    static void choose(Outline outline, Supplier<ContentModel> model) {
        if (PlainPages.isPlain(outline)) {
            PlainPages.choose(outline);
        } else {
            ScoredPages.choose(outline, model.get());
        }
        if (outline.boxes.stream().noneMatch(box -> box.kept && box.ownChars > 0)) {
            outline.boxes.forEach(box -> box.kept = true);
        }
    }

    private static List<Element> outermost(Element document, Set<Element> matches) {
        List<Element> roots = new ArrayList<>();
        if (!matches.isEmpty()) {
            document.filter(
                    (node, depth) -> node instanceof Element element && matches.contains(element) && roots.add(element)
                            ? NodeFilter.FilterResult.SKIP_ENTIRELY
                            : NodeFilter.FilterResult.CONTINUE);
        }
        return roots;
    }

    /** Returns whether anything of the box is left. A cell stays even when emptied, or its table's columns would shift. */
    private static boolean removeUnkept(Box box, boolean isRoot) {
        boolean any = box.kept;
        for (Box child : box.children) {
            any |= removeUnkept(child, false);
        }
        if (any || isRoot) {
            if (!box.kept) {
                removeOwnContent(box.element);
            }
        } else if (box.element.nameIs("td") || box.element.nameIs("th")) {
            box.element.empty();
        } else {
            box.element.remove();
        }
        return any;
    }

    private static void removeOwnContent(Element block) {
        block.filter((node, depth) -> {
            if (node instanceof TextNode || node.nameIs("img")) {
                return NodeFilter.FilterResult.REMOVE;
            }
            return depth > 0 && node instanceof Element inner && Tags.isBlock(inner)
                    ? NodeFilter.FilterResult.SKIP_ENTIRELY
                    : NodeFilter.FilterResult.CONTINUE;
        });
    }
}
