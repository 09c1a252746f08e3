package dev.bloomcrawl.feature.content;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the content of a page with plain markup, such as a manual's. Its tags and names can be taken at their word, so
 * everything is kept that is not named as navigation or as the page's frame.
 */
final class PlainPages {
    /** A page that a site builder has put together has far more kinds of block than this. */
    private static final int MOST_CLASS_LISTS = 40;

    private static final Pattern FRAME_NAME = Pattern.compile(
            "(?i)(?:(?:site|page|main|top|bottom|doc|sub)[-_]?)?(?:nav(?:bar|igation|header|footer)?|breadcrumbs?|footer|banner|masthead|skip-?(?:link|nav)|cookies?(?:-\\w+)?|share|social|copyright|tagline|slogan|no-?print)");

    /** These names are used for content too, so only a box of links counts. */
    private static final Pattern LINKS_NAME = Pattern.compile(
            "(?i)(?:\\w+[-_]?)?(?:menu|sidebar|header|related|pager|pagination|tags|toolbar)(?:[-_]\\w+)?");

    private PlainPages() {}

    /** A manual in a rich theme is plain within its main element. The longer it is, the more kinds of block it may have. */
    static boolean isPlain(Outline outline) {
        int inMain = outline.classListsInMain.size();
        return outline.classLists.size() <= MOST_CLASS_LISTS
                || (outline.referenceBlocks > 1 && inMain <= MOST_CLASS_LISTS + charsIn(outline, Landmark.MAIN) / 1000);
    }

    static void choose(Outline outline) {
        int main = charsIn(outline, Landmark.MAIN);
        int prose = outline.root().chars - outline.root().linkChars;
        // A streamed page has only a placeholder in its main element, and teasers are articles too.
        Landmark region = main > 0 && 5 * main > prose - charsIn(outline, Landmark.ASIDE)
                ? Landmark.MAIN
                : 2 * charsIn(outline, Landmark.ARTICLE) >= prose ? Landmark.ARTICLE : null;
        keep(outline.root(), region, new HashMap<>());
    }

    private static int charsIn(Outline outline, Landmark landmark) {
        int chars = 0;
        for (Box box : outline.boxes) {
            chars += box.starts(landmark) ? box.chars - (landmark == Landmark.MAIN ? 0 : box.linkChars) : 0;
        }
        return chars;
    }

    private static void keep(Box box, @Nullable Landmark region, Map<String, Boolean> namedAsFrame) {
        if (box.depth <= 2 || box.holdsMainHeading || !isFrame(box, namedAsFrame)) {
            box.kept = region == null || box.isIn(region) || box.element.nameIs("h1");
            for (Box child : box.children) {
                keep(child, region, namedAsFrame);
            }
        }
    }

    private static boolean isFrame(Box box, Map<String, Boolean> namedAsFrame) {
        boolean inContent = box.isIn(Landmark.MAIN) || box.isIn(Landmark.ARTICLE);
        if (box.starts(Landmark.NAVIGATION) || box.starts(Landmark.DIALOG)) {
            return true;
        }
        if (box.starts(Landmark.HEADER) || box.starts(Landmark.FOOTER)) {
            return !inContent || box.linkShare() > 0.5;
        }
        if (box.starts(Landmark.ASIDE)) {
            return box.linkShare() > 0.5;
        }
        if (box.element.attributesSize() == 0) {
            return false;
        }
        // An id often names a section after its heading, as in a chapter on cookies.
        boolean isSection = !box.children.isEmpty() && box.children.get(0).isHeading() && box.linkShare() < 0.5;
        String names =
                box.element.attr("class") + (isSection || box.isHeading() || inContent ? "" : " " + box.element.id());
        return namedAsFrame.computeIfAbsent(names, all -> anyMatches(FRAME_NAME, all))
                || (box.linkShare() > 0.6 && box.links > 2 && anyMatches(LINKS_NAME, names));
    }

    private static boolean anyMatches(Pattern pattern, String names) {
        return Stream.of(names.split(" "))
                .anyMatch(name -> name.length() < 40 && pattern.matcher(name).matches());
    }
}
