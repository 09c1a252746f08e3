package dev.bloomcrawl.feature.content;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Fits decision trees to labels by gradient boosting, with the logistic loss. Each feature is first cut into bins. */
final class BoostedTrees {
    private static final int TREES = 160;
    private static final int DEPTH = 5;
    private static final int BINS = 32;
    private static final double STEP = 0.09;
    private static final double SMOOTHING = 60;

    private final List<String> names;
    private final float[] labels;
    private final float[] weights;
    private final float[][] edges;
    private final byte[][] bins;
    private final float[] scores;
    private final float[] gradients;
    private final float[] curvatures;
    private final Random random = new Random(1);

    BoostedTrees(List<String> names, List<float[]> rows, float[] labels, float[] weights) {
        this.names = names;
        this.labels = labels;
        this.weights = weights;
        scores = new float[labels.length];
        gradients = new float[labels.length];
        curvatures = new float[labels.length];
        edges = new float[names.size()][];
        bins = new byte[names.size()][labels.length];
        IntStream.range(0, names.size()).parallel().forEach(feature -> cutIntoBins(rows, feature));
    }

    /** Returns each tree as a line of the model's file. */
    List<String> fit() {
        List<String> trees = new ArrayList<>();
        for (int tree = 0; tree < TREES; tree++) {
            for (int i = 0; i < scores.length; i++) {
                float chance = ContentModel.logistic(scores[i]);
                gradients[i] = weights[i] * (labels[i] - chance);
                curvatures[i] = weights[i] * chance * (1 - chance);
            }
            int[] features = IntStream.range(0, names.size())
                    .filter(feature -> random.nextInt(3) == 0)
                    .toArray();
            trees.add("tree " + grow(IntStream.range(0, scores.length).toArray(), features, DEPTH));
        }
        return trees;
    }

    private void cutIntoBins(List<float[]> rows, int feature) {
        double[] sorted = IntStream.range(0, rows.size() / 7)
                .mapToDouble(i -> rows.get(7 * i)[feature])
                .sorted()
                .toArray();
        double[] cuts = IntStream.rangeClosed(1, BINS - 1)
                .mapToDouble(bin -> bin == BINS - 1 && sorted[sorted.length - 1] == 1
                        ? 1
                        : Float.parseFloat(rounded(sorted[bin * sorted.length / BINS])))
                .distinct()
                .toArray();
        edges[feature] = new float[cuts.length];
        for (int i = 0; i < cuts.length; i++) {
            edges[feature][i] = (float) cuts[i];
        }
        for (int i = 0; i < rows.size(); i++) {
            int at = Arrays.binarySearch(edges[feature], rows.get(i)[feature]);
            bins[feature][i] = (byte) (at >= 0 ? at + 1 : -at - 1);
        }
    }

    private record Split(int feature, int edge, double gain) {}

    private String grow(int[] rows, int[] features, int depth) {
        double gradient = Arrays.stream(rows).mapToDouble(i -> gradients[i]).sum();
        double curvature = Arrays.stream(rows).mapToDouble(i -> curvatures[i]).sum();
        Split best = depth == 0
                ? null
                : Arrays.stream(features)
                        .parallel()
                        .mapToObj(feature -> bestSplit(rows, feature, gradient, curvature))
                        .max(Comparator.comparingDouble(Split::gain))
                        .orElseThrow();
        if (best == null || best.gain() <= 0) {
            String leaf = rounded(STEP * gradient / (curvature + SMOOTHING));
            float value = Float.parseFloat(leaf);
            Arrays.stream(rows).forEach(i -> scores[i] += value);
            return leaf;
        }
        byte[] column = bins[best.feature()];
        return names.get(best.feature()) + "<" + rounded(edges[best.feature()][best.edge()])
                + " "
                + grow(Arrays.stream(rows).filter(i -> column[i] <= best.edge()).toArray(), features, depth - 1)
                + " "
                + grow(Arrays.stream(rows).filter(i -> column[i] > best.edge()).toArray(), features, depth - 1);
    }

    private Split bestSplit(int[] rows, int feature, double gradient, double curvature) {
        double[] sums = new double[2 * BINS];
        byte[] column = bins[feature];
        for (int i : rows) {
            sums[2 * column[i]] += gradients[i];
            sums[2 * column[i] + 1] += curvatures[i];
        }
        Split best = new Split(feature, 0, 0);
        double left = 0;
        double leftCurvature = 0;
        for (int edge = 0; edge < edges[feature].length; edge++) {
            left += sums[2 * edge];
            leftCurvature += sums[2 * edge + 1];
            double gain = worth(left, leftCurvature)
                    + worth(gradient - left, curvature - leftCurvature)
                    - worth(gradient, curvature);
            best = gain > best.gain() && Math.min(leftCurvature, curvature - leftCurvature) > SMOOTHING
                    ? new Split(feature, edge, gain)
                    : best;
        }
        return best;
    }

    private static double worth(double gradient, double curvature) {
        return gradient * gradient / (curvature + SMOOTHING);
    }

    static String rounded(double value) {
        return new BigDecimal(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
