package dev.bloomcrawl.feature.content;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the content of a page with rich markup, by the {@link ContentModel}'s estimate for each block of text. */
final class ScoredPages {
    private ScoredPages() {}

    static void choose(Outline outline, ContentModel model) {
        BlockFeatures features = new BlockFeatures(outline);
        List<Box> blocks = features.blocks;
        float[] chances = model.chancesOf(features);
        float cut = bestCut(blocks, chances);
        for (int i = 0; i < blocks.size(); i++) {
            blocks.get(i).kept = chances[i] >= cut;
        }
        fillIn(outline.root());
    }

    /** Returns the chance down to which blocks are kept. It gives the best expected balance of precision and recall. */
    private static float bestCut(List<Box> blocks, float[] chances) {
        double expected = IntStream.range(0, chances.length)
                .mapToDouble(i -> chances[i] * blocks.get(i).ownChars)
                .sum();
        double kept = 0;
        double right = 0;
        double best = -1;
        float cut = 0;
        for (int i : IntStream.range(0, chances.length)
                .boxed()
                .sorted(Comparator.comparingDouble(each -> -chances[each]))
                .toList()) {
            kept += blocks.get(i).ownChars;
            right += chances[i] * blocks.get(i).ownChars;
            if (right / (kept + expected) > best) {
                best = right / (kept + expected);
                cut = chances[i];
            }
        }
        return cut;
    }

    /** Keeps what belongs to the content around it, and returns how many of a box's characters are then kept. */
    private static int fillIn(Box box) {
        int kept = box.kept ? box.ownChars : 0;
        for (Box child : box.children) {
            kept += fillIn(child);
        }
        if (kept == 0) {
            return 0;
        }
        boolean isWhole = switch (box.element.normalName()) {
            case "table", "ul", "ol", "dl", "blockquote" -> kept > 0.7 * box.chars;
            default -> false;
        };
        if (isWhole) {
            keepAll(box);
            return box.chars;
        }
        if (kept > 0.7 * box.chars) {
            box.kept |= box.ownChars == 0;
            for (Box child : box.children) {
                if (isPartOfProse(child)) {
                    keepAll(child);
                }
            }
        }
        return kept;
    }

    /** Among kept paragraphs, these are content too: a picture, code, a note, or another paragraph without links. */
    private static boolean isPartOfProse(Box box) {
        return box.chars == 0
                || box.element.nameIs("pre")
                || Admonitions.isOne(box.element)
                || (box.element.nameIs("p")
                        && box.element.attributesSize() == 0
                        && box.linkShare() < 0.3
                        && box.chars > 40);
    }

    private static void keepAll(Box box) {
        box.kept = true;
        box.children.forEach(ScoredPages::keepAll);
    }
}
