package dev.bloomcrawl.feature.content;

import java.util.HashMap;
import java.util.Map;

/** Leaves out what follows an article and is not of it: its readers' comments, and the teasers of other stories. */
final class Afterwords {
    private static final String[] TEASERS = {
        "related",
        "recommended",
        "recommendations",
        "teaser",
        "teasers",
        "trending",
        "popular",
        "more-stories",
        "read-more",
        "read-next",
        "newsletter"
    };
    private static final String[] COMMENTS = {"comments", "commentlist", "disqus"};

    /** With less text before them, the comments are the page, as in a forum. */
    private static final int SHORTEST_ARTICLE = 300;

    private Afterwords() {}

    static void drop(Outline outline) {
        // A page has the same few class attributes again and again.
        Map<String, Boolean> commentNames = new HashMap<>();
        Map<String, Boolean> teaserNames = new HashMap<>();
        int keptBefore = 0;
        boolean isForum = false;
        for (Box box : outline.boxes) {
            // A manual's section on comments in code has such a name too, but no link or form, or else it has code.
            if (box.element.attributesSize() > 0
                    && box.chars > 0
                    && box.links + box.controls > 0
                    && !box.holdsMainHeading
                    && !box.isHeading()) {
                String classes = Tags.attribute(box.element, "class");
                boolean isComments =
                        commentNames.computeIfAbsent(classes, list -> Tags.hasClassWord(box.element, COMMENTS))
                                || Tags.attribute(box.element, "id").equals("comments");
                isForum |= isComments
                        && box.chars > SHORTEST_ARTICLE
                        && (keptBefore < SHORTEST_ARTICLE || outline.declared().kind() == Declarations.Kind.DISCUSSION);
                if (keptBefore >= SHORTEST_ARTICLE
                        && (isComments
                                ? !isForum
                                : teaserNames.computeIfAbsent(classes, list -> Tags.hasClassWord(box.element, TEASERS)))
                        && box.element.selectFirst("pre") == null) {
                    dropAll(box);
                }
            }
            keptBefore += box.kept ? box.ownChars - box.ownLinkChars : 0;
        }
    }

    private static void dropAll(Box box) {
        box.kept = false;
        box.children.forEach(Afterwords::dropAll);
    }
}
