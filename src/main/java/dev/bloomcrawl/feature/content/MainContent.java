package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.pipeline.parse.BoundedSelector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.jspecify.annotations.Nullable;

/** Finds a page's main content, and removes all else from its tree. */
final class MainContent {
    private MainContent() {}

    /** Returns the outermost elements that the user's selector matches. There are none if none of them shows anything. */
    static List<Element> selected(Outline outline, @Nullable BoundedSelector chosen) {
        if (chosen == null) {
            return List.of();
        }
        Element document = outline.root().element;
        Set<Element> unseen = new HashSet<>(outline.unseen);
        List<Element> roots = shown(document, unseen, new HashSet<>(chosen.select(document))::contains);
        boolean showsAnything = roots.stream()
                .anyMatch(root ->
                        !shown(root, unseen, MainContent::isTextOrPicture).isEmpty());
        return showsAnything ? roots : List.of();
    }

    /** Returns the elements that are left to write. What the user has {@link #selected} wins over any guess. */
    static List<Element> prune(Outline outline, List<Element> selected) {
        if (selected.isEmpty()) {
            choose(outline, ContentModel::shipped);
        }
        outline.unseen.forEach(Element::remove);
        if (!selected.isEmpty()) {
            return selected;
        }
        removeUnkept(outline.root(), true);
        return List.of(outline.root().element);
    }

    /** Marks the boxes whose own text is content. */
    static void choose(Outline outline, Supplier<ContentModel> model) {
        if (PlainPages.isPlain(outline)) {
            PlainPages.choose(outline);
        } else {
            ScoredPages.choose(outline, model.get());
        }
        Afterwords.drop(outline);
        if (outline.boxes.stream().noneMatch(box -> box.kept && box.ownChars > 0)) {
            outline.boxes.forEach(box -> box.kept = true);
        }
        Wholes.keepHeading(outline);
        OwnPrice.keep(outline);
    }

    /** Returns the outermost elements that pass a test, of those that are shown. */
    private static List<Element> shown(Element root, Set<Element> unseen, Predicate<Element> test) {
        List<Element> found = new ArrayList<>();
        root.filter((node, depth) -> node instanceof Element element
                        && (unseen.contains(element) || (test.test(element) && found.add(element)))
                ? NodeFilter.FilterResult.SKIP_ENTIRELY
                : NodeFilter.FilterResult.CONTINUE);
        return found;
    }

    private static boolean isTextOrPicture(Element element) {
        return element.nameIs("img")
                || element.nameIs("object")
                || !element.ownText().replace('\u00a0', ' ').isBlank();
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
