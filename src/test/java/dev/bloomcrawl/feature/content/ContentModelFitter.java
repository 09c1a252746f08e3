package dev.bloomcrawl.feature.content;

import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code scripts/fit-content PAGES MODEL}: scores a model on sites that it has not seen, and then fits it on all. */
public final class ContentModelFitter {
    private static final int FOLDS = 4;

    /** A term must be used by this many sites, so that none can stand for one site. */
    private static final int LEAST_SITES = 12;

    private static final String HEADER = """
        # Written by scripts/fit-content. ContentModel reads it.
        # "term T W": a block that has the term T gets the weight W towards its first estimate, the feature "terms".
        # "tree Q": Q is a number, or "FEATURE<VALUE" followed by a Q for yes and a Q for no. The trees' numbers add up to
        # the log-odds that a block is main content. BlockFeatures defines the terms and features.
        # Fitted on the dev split of WCXB, by Murrough Foley (CC BY 4.0).""";

    private ContentModelFitter() {}

    public static void main(String[] args) throws IOException {
        List<LabelledPage> pages = Files.readAllLines(Path.of(args[0])).parallelStream()
                .map(LabelledPage::parse)
                .toList();
        Map<Boolean, List<LabelledPage>> heldAside = pages.stream()
                .collect(Collectors.partitioningBy(
                        page -> Math.floorMod(page.site().hashCode(), 7) < 2));
        ContentModel trial = new ContentModel(fit(heldAside.get(false)).stream());
        printScores(heldAside.get(true), trial);
        Files.write(Path.of(args[1]), fit(pages));
    }

    static void printScores(List<LabelledPage> pages, ContentModel model) {
        Map<String, List<LabelledPage.Score>> byKind = new TreeMap<>();
        for (LabelledPage page : pages) {
            LabelledPage.Score score = page.score(model);
            Stream.of(page.kind(), "all")
                    .forEach(kind -> byKind.computeIfAbsent(kind, absent -> new ArrayList<>())
                            .add(score));
        }
        byKind.forEach((kind, scores) -> System.out.printf(
                Locale.ROOT,
                "%-14s %4d pages held aside, F1 %.3f, precision %.3f, recall %.3f%n",
                kind,
                scores.size(),
                scores.stream().collect(Collectors.averagingDouble(LabelledPage.Score::f1)),
                scores.stream().collect(Collectors.averagingDouble(LabelledPage.Score::precision)),
                scores.stream().collect(Collectors.averagingDouble(LabelledPage.Score::recall))));
    }

    static List<String> fit(List<LabelledPage> pages) {
        List<String> names = BlockFeatures.featureNames();
        // The trees must learn from first estimates as they are on new sites, so each page's come from the other folds.
        List<Map<String, Float>> byFold = IntStream.range(0, FOLDS)
                .parallel()
                .mapToObj(fold -> fitTerms(
                        pages.stream().filter(page -> foldOf(page) != fold).toList()))
                .toList();
        List<float[]> rows = new ArrayList<>();
        FloatBuffer labels = FloatBuffer.allocate(
                pages.stream().mapToInt(page -> page.labels().length).sum());
        FloatBuffer weights = FloatBuffer.allocate(labels.capacity());
        for (LabelledPage page : pages) {
            float[] chances = new float[page.labels().length];
            for (int i = 0; i < chances.length; i++) {
                chances[i] = ContentModel.termChance(page.terms().get(i), byFold.get(foldOf(page)));
            }
            rows.addAll(List.of(ContentModel.rowsOf(page.features(), chances, names.size())));
            labels.put(page.labels());
            weights.put(page.weights());
        }
        List<String> lines = new ArrayList<>(HEADER.lines().toList());
        new TreeMap<>(fitTerms(pages))
                .forEach((term, weight) -> lines.add("term " + term + " " + BoostedTrees.rounded(weight)));
        lines.addAll(new BoostedTrees(names, rows, labels.array(), weights.array()).fit());
        return lines;
    }

    /** Logistic regression, by a few passes of AdaGrad. */
    private static Map<String, Float> fitTerms(List<LabelledPage> pages) {
        Map<String, Set<String>> sites = new HashMap<>();
        pages.forEach(page -> page.terms().stream()
                .flatMap(Set::stream)
                .distinct()
                .forEach(term ->
                        sites.computeIfAbsent(term, absent -> new HashSet<>()).add(page.site())));
        Map<String, float[]> state = new HashMap<>();
        sites.forEach((term, users) -> {
            if (users.size() >= LEAST_SITES) {
                state.put(term, new float[] {0, 400});
            }
        });
        @SuppressWarnings("ArrayRecordComponent") // Never compared.
        record Example(float[][] terms, float label, float weight) {}
        List<Example> examples = new ArrayList<>();
        for (LabelledPage page : pages) {
            for (int i = 0; i < page.labels().length; i++) {
                examples.add(new Example(
                        page.terms().get(i).stream()
                                .map(state::get)
                                .filter(Objects::nonNull)
                                .toArray(float[][]::new),
                        page.labels()[i],
                        page.weights()[i]));
            }
        }
        Collections.shuffle(examples, new Random(1));
        for (int pass = 0; pass < 2; pass++) {
            for (Example example : examples) {
                double sum = 0;
                for (float[] term : example.terms()) {
                    sum += term[0];
                }
                float gradient = example.weight() * (example.label() - ContentModel.logistic(sum));
                for (float[] term : example.terms()) {
                    term[1] += gradient * gradient;
                    term[0] += (float) (0.08 * gradient / Math.sqrt(term[1]));
                }
            }
        }
        return state.entrySet().stream()
                .filter(term -> Math.abs(term.getValue()[0]) > 0.03)
                .collect(Collectors.toMap(Map.Entry::getKey, term -> term.getValue()[0]));
    }

    private static int foldOf(LabelledPage page) {
        return Math.floorMod(page.site().hashCode() >> 8, FOLDS);
    }
}
