package dev.bloomcrawl.feature.content;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes wholes of the blocks that the model has chosen one by one. Pages of one template then keep the same parts, and nothing is
 * dropped from the middle of the content.
 */
final class Wholes {
    /** A box is the content's container if this share of its text is kept. */
    private static final double MOSTLY = 0.7;

    private static final Set<String> OF_ONE_PIECE = Set.of("table", "ul", "ol", "dl", "blockquote");
    private static final Set<String> PROSE =
            Set.of("p", "h2", "h3", "h4", "h5", "h6", "table", "ul", "ol", "dl", "blockquote");
    private static final String[] OTHER_THINGS = {
        "ad",
        "ads",
        "advert",
        "advertisement",
        "share",
        "social",
        "related",
        "newsletter",
        "promo",
        "tags",
        "author",
        "meta",
        "credit",
        "caption",
        "cta",
        "toc",
        "disclaimer"
    };
    private static final int LONGEST_TITLE = 200;

    private Wholes() {}

    /** Keeps what belongs to the content around it, and returns how many of a box's characters are then kept. */
    static int fillIn(Box box) {
        int kept = box.kept ? box.ownChars : 0;
        int keptChildren = 0;
        for (Box child : box.children) {
            int inChild = fillIn(child);
            kept += inChild;
            keptChildren += inChild > 0 ? 1 : 0;
        }
        box.keptChars = kept;
        if (kept == 0) {
            return 0;
        }
        if (kept > MOSTLY * box.chars && OF_ONE_PIECE.contains(box.element.normalName())) {
            keepAll(box);
        } else if (kept > MOSTLY * box.chars) {
            box.kept |= box.ownChars == 0;
            box.children.stream().filter(Wholes::isPartOfProse).forEach(Wholes::keepAll);
        }
        if (keptChildren > 1) {
            keepTitlesOfItems(box);
        }
        return box.keptChars;
    }

    /** In the content's container, all is content that is a picture, code, a note, or text that nothing marks as something else. */
    private static boolean isPartOfProse(Box box) {
        if (box.chars == 0
                || box.element.nameIs("pre")
                || Admonitions.isOne(box.element)
                || box.element.hasAttr(Tags.CAPTION)) {
            return true;
        }
        boolean isTable =
                box.element.nameIs("figure") && box.children.stream().anyMatch(child -> child.element.nameIs("table"));
        return (isTable || PROSE.contains(box.element.normalName()))
                && box.linkShare() < 0.3
                && box.controls == 0
                && !Tags.hasClassWord(box.element, OTHER_THINGS);
    }

    /** An item of a list that keeps some of its text keeps its title, which is mostly a link and so looks like a menu's. */
    private static void keepTitlesOfItems(Box list) {
        Map<String, List<Box>> byStyle = list.children.stream()
                .filter(item -> item.textBlocks > 1 && item.keptChars > 0 && item.keptChars < item.chars)
                .collect(Collectors.groupingBy(item -> item.element.normalName() + item.element.className()));
        byStyle.values().stream()
                .filter(items -> items.size() > 1)
                .flatMap(List::stream)
                .forEach(item -> {
                    Box title = titleIn(item, 0);
                    if (title != null) {
                        keepAll(title);
                    }
                });
    }

    private static @Nullable Box titleIn(Box box, int level) {
        if (box.chars > 0
                && box.chars < LONGEST_TITLE
                && (box.isHeading() || Tags.hasClassWord(box.element, "title"))) {
            return box;
        }
        return level > 4
                ? null
                : box.children.stream()
                        .limit(3)
                        .map(child -> titleIn(child, level + 1))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    /** Keeps the blocks of code in the page's main element. They look like no prose. */
    static void keepCode(Outline outline) {
        outline.boxes.forEach(box -> box.kept |= box.element.nameIs("pre")
                && box.isIn(Landmark.MAIN)
                && !box.isIn(Landmark.ASIDE)
                && !box.isIn(Landmark.FORM));
    }

    /** Keeps the page's heading, unless one is kept: the last h1 before the content that is not the site's name in its banner. */
    static void keepHeading(Outline outline) {
        Box heading = null;
        int keptBefore = 0;
        for (Box box : outline.boxes) {
            if (box.element.nameIs("h1") && box.chars > 0) {
                boolean inContent = box.isIn(Landmark.MAIN) || box.isIn(Landmark.ARTICLE);
                boolean isBanner = box.isIn(Landmark.NAVIGATION)
                        || box.isIn(Landmark.DIALOG)
                        || box.isIn(Landmark.FOOTER)
                        || (!inContent && box.linkShare() > 0.5);
                if (box.kept && box.ownChars > 0 && !isBanner) {
                    return;
                }
                heading = isBanner || (heading != null && keptBefore > LONGEST_TITLE) ? heading : box;
            }
            keptBefore += box.kept ? box.ownChars : 0;
        }
        if (heading != null) {
            keepAll(heading);
        }
    }

    static void keepAll(Box box) {
        box.kept = true;
        box.keptChars = box.chars;
        box.children.forEach(Wholes::keepAll);
    }
}
