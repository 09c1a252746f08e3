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
        Wholes.keepCode(outline);
        Wholes.fillIn(outline.root());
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
}
