package dev.bloomcrawl.feature.selectors;

import dev.bloomcrawl.pipeline.parse.FieldReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jsoup.nodes.Element;

/**
 * Finds the best selector for one field. The candidates that give every example's value are tried on the other pages of that
 * layout. The plainest wins that matches once on most of them, with a value that looks like the examples and that the others bear out.
 */
final class Trial {
    private static final int MOST_CANDIDATES = 40;

    /** Of the candidates that lead to one element, only so many are kept, so that other places get their turn. */
    private static final int MOST_OF_ONE_PLACE = 12;

    private static final double PRICE_OF_COST = 0.012;
    private static final double WORTH_A_FALLBACK = 0.02;

    /** A part of a page, and the values that the field has in it. */
    record Example(SavedPage page, Element root, List<String> values) {}

    private final List<Example> examples;
    private final boolean isList;
    private final List<Candidate> candidates;
    private final List<FieldReader> readers;

    /** For each page or row that was tried, by candidate: what it gave. */
    private final List<Outcome[]> outcomes = new ArrayList<>();

    /** Its value is a hash of the first one, or zero for none. */
    private record Outcome(int value, boolean isPlausible, boolean isSingle) {}

    Trial(List<Example> examples, boolean isList) {
        this.examples = examples;
        this.isList = isList;
        Map<String, Candidate> kept = new LinkedHashMap<>();
        Map<String, Boolean> judged = new HashMap<>();
        for (Example example : examples) {
            for (Occurrence found :
                    Occurrence.in(example.root(), example.values().get(0), example.page())) {
                Candidates.of(found, example.root()).stream()
                        .sorted(Comparator.comparingDouble(Candidate::cost))
                        .filter(candidate -> judged.computeIfAbsent(candidate.key(), key -> fits(candidate)))
                        .limit(MOST_OF_ONE_PLACE)
                        .forEach(candidate -> kept.putIfAbsent(candidate.key(), candidate));
            }
        }
        candidates = kept.values().stream()
                .sorted(Comparator.comparingDouble(Candidate::cost))
                .limit(MOST_CANDIDATES)
                .toList();
        readers = candidates.stream().map(Candidate::reader).toList();
    }

    boolean hasCandidates() {
        return !candidates.isEmpty();
    }

    void tryOn(SavedPage page, Element root) {
        outcomes.add(readers.stream()
                .map(reader -> {
                    List<Object> values = page.valuesOf(reader, root, 2);
                    String first = values.isEmpty() ? "" : values.get(0).toString();
                    return new Outcome(
                            first.hashCode(),
                            looksRight(first),
                            isList || values.stream().distinct().count() == 1);
                })
                .toArray(Outcome[]::new));
    }

    Candidate best() {
        int best = highest(this::scoreOf);
        Candidate chosen = candidates.get(best);
        int second = highest(other -> gainOf(best, other));
        return gainOf(best, second) < WORTH_A_FALLBACK
                ? chosen
                : new Candidate(
                        chosen.selector() + ", " + candidates.get(second).selector(),
                        chosen.attribute(),
                        chosen.regex(),
                        0);
    }

    private int highest(IntToDoubleFunction score) {
        double[] scores =
                IntStream.range(0, candidates.size()).mapToDouble(score).toArray();
        return IntStream.range(0, scores.length)
                .boxed()
                .max(Comparator.comparingDouble(each -> scores[each]))
                .orElseThrow();
    }

    private double scoreOf(int candidate) {
        double sum = 0;
        for (Outcome[] page : outcomes) {
            Outcome own = page[candidate];
            sum += !own.isPlausible()
                    ? (own.value() == 0 ? 0 : -0.3)
                    : (own.isSingle() ? 0.6 : 0.5) + 0.4 * agreement(page, own);
        }
        return sum / Math.max(1, outcomes.size())
                - PRICE_OF_COST * candidates.get(candidate).cost();
    }

    /** Returns the share of the votes on a page that are for a value. A plain candidate has more of a say. */
    private double agreement(Outcome[] page, Outcome own) {
        double same = 0;
        double all = 0;
        for (int i = 0; i < page.length; i++) {
            double vote = page[i].isPlausible() ? 1 / (0.5 + candidates.get(i).cost()) : 0;
            all += vote;
            same += page[i].value() == own.value() ? vote : 0;
        }
        return same / all;
    }

    /** Returns the share of pages that a second candidate would add, less those on which it would contradict the first. */
    private double gainOf(int first, int second) {
        Candidate one = candidates.get(first);
        Candidate other = candidates.get(second);
        if (isList
                || one.selector().isEmpty()
                || other.selector().isEmpty()
                || !one.key().replace(one.selector(), "").equals(other.key().replace(other.selector(), ""))) {
            return 0;
        }
        double gain = 0;
        for (Outcome[] page : outcomes) {
            if (page[first].value() == 0 && page[second].value() != 0) {
                gain += page[second].isPlausible() && page[second].isSingle() ? 1 : -1;
            } else if (page[second].value() != 0 && page[second].value() != page[first].value()) {
                gain -= 5;
            }
        }
        // Where a page lacks the field, a vague selector still finds something.
        return gain / Math.max(1, outcomes.size()) - PRICE_OF_COST * Math.max(0, other.cost() - one.cost());
    }

    private boolean fits(Candidate candidate) {
        FieldReader reader = candidate.reader();
        return examples.stream().allMatch(example -> {
            List<Object> values = example.page().valuesOf(reader, example.root(), isList ? 1000 : 1);
            return example.values().stream()
                    .allMatch(wanted ->
                            values.stream().anyMatch(value -> isValue(value.toString(), wanted, example.page())));
        });
    }

    /** A link may have been copied as the page's source has it. */
    private static boolean isValue(String value, String wanted, SavedPage page) {
        return Occurrence.isSame(value, wanted)
                || (value.startsWith("http") && value.equals(page.html().absolute(wanted)));
    }

    /** A price looks like a price, and a name is not a paragraph. */
    private boolean looksRight(String value) {
        List<String> given =
                examples.stream().flatMap(example -> example.values().stream()).toList();
        int longest = given.stream().mapToInt(String::length).max().orElse(0);
        return !value.isBlank()
                && value.length() <= 4 * longest + 60
                && (!given.stream().allMatch(Trial::isFigure) || isFigure(value))
                && (given.stream().anyMatch(Trial::isFigure)
                        || value.codePoints().anyMatch(Character::isLetter))
                && (!value.endsWith(":") || given.stream().anyMatch(each -> each.endsWith(":")));
    }

    private static boolean isFigure(String text) {
        return text.codePoints().anyMatch(Character::isDigit)
                && text.codePoints().filter(Character::isLetter).count() <= 4;
    }
}
