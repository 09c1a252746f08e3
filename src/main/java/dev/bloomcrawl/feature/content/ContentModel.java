package dev.bloomcrawl.feature.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the chance that a block of text is main content, in two steps. First the weights of its terms are added up.
 * Then decision trees refine that from its counts and its surroundings. {@code scripts/fit-content} writes the weights
 * and trees to {@code content-model.txt}, which describes its own format. Immutable.
 */
final class ContentModel {
    /** A question about one feature, or a leaf if it has no branches. */
    private record TreeNode(
            int feature,
            float value,
            @Nullable TreeNode below,
            @Nullable TreeNode atOrAbove) {
        float scoreOf(float[] row) {
            TreeNode node = this;
            while (node.below != null && node.atOrAbove != null) {
                node = row[node.feature] < node.value ? node.below : node.atOrAbove;
            }
            return node.value;
        }
    }

    /** It is read on first use, as most crawls need none. */
    private static final class Shipped {
        static final ContentModel MODEL = read();
    }

    private final List<String> featureNames = BlockFeatures.featureNames();
    private final Map<String, Float> weights = new HashMap<>();
    private final List<TreeNode> trees = new ArrayList<>();

    ContentModel(Stream<String> lines) {
        lines.map(line -> List.of(line.split(" ", -1))).forEach(words -> {
            if (words.get(0).equals("term")) {
                weights.put(words.get(1), Float.parseFloat(words.get(2)));
            } else if (words.get(0).equals("tree")) {
                trees.add(parse(words.listIterator(1)));
            }
        });
    }

    static ContentModel shipped() {
        return Shipped.MODEL;
    }

    /** Returns the chance of each of the page's blocks. */
    float[] chancesOf(BlockFeatures page) {
        float[] termChances = new float[page.blocks.size()];
        for (int i = 0; i < termChances.length; i++) {
            termChances[i] = termChance(page.termsOf(i), weights);
        }
        float[][] rows = rowsOf(page, termChances, featureNames.size());
        float[] chances = new float[rows.length];
        // One tree at a time, so that it stays in the processor's cache.
        for (TreeNode tree : trees) {
            for (int i = 0; i < rows.length; i++) {
                chances[i] += tree.scoreOf(rows[i]);
            }
        }
        for (int i = 0; i < chances.length; i++) {
            chances[i] = logistic(chances[i]);
        }
        return chances;
    }

    static float termChance(Set<String> terms, Map<String, Float> weights) {
        float sum = 0;
        for (String term : terms) {
            sum += weights.getOrDefault(term, 0f);
        }
        return logistic(sum);
    }

    static float[][] rowsOf(BlockFeatures page, float[] termChances, int features) {
        float[][] rows = new float[termChances.length][features];
        page.forEachBlock(termChances, block -> {
            int[] column = {0};
            return (name, value) -> rows[block][column[0]++] = (float) value;
        });
        return rows;
    }

    static float logistic(double score) {
        return (float) (1 / (1 + Math.exp(-score)));
    }

    private TreeNode parse(Iterator<String> words) {
        String[] question = words.next().split("<", 2);
        if (question.length == 1) {
            return new TreeNode(0, Float.parseFloat(question[0]), null, null);
        }
        int feature = featureNames.indexOf(question[0]);
        if (feature < 0) {
            throw new IllegalStateException(
                    "the model asks about " + question[0] + "; fit it again with scripts/fit-content");
        }
        return new TreeNode(feature, Float.parseFloat(question[1]), parse(words), parse(words));
    }

    private static ContentModel read() {
        try {
            return new ContentModel(
                    IOUtils.toString(Objects.requireNonNull(ContentModel.class.getResource("content-model.txt")), UTF_8)
                            .lines());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
