package dev.bloomcrawl.feature.selectors;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.pipeline.parse.FieldReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jsoup.nodes.Element;

/**
 * Finds the best selector for one field. The candidates that give the most examples' values are tried on the other pages of that
 * layout. The plainest wins that matches once on most of them, with a value that looks like the examples and that the others bear out.
 */
final class Trial {
    private static final double PRICE_OF_COST = 0.012;
    private static final double PRICE_OF_AN_ECHO = 0.04;
    private static final double WORTH_OF_THE_NAME = 0.06;
    private static final double NEARLY_AS_GOOD = 0.07;
    private static final double WORTH_A_FALLBACK = 0.02;

    final FieldExamples examples;
    private final String name;
    private final List<Candidate> candidates;
    private final List<FieldReader> readers;
    /** By candidate, its element in the first example. */
    private final List<Element> places;

    private final double[] points;
    private final Set<Element> leading;
    private final List<String> urls = new ArrayList<>();

    /** For each page or row that was tried, by candidate: what it gave. */
    private final List<Outcome[]> outcomes = new ArrayList<>();

    /** Its value is a hash of the first one, or zero for none. */
    private record Outcome(int value, boolean isPlausible, boolean isSingle) {}

    Trial(String name, FieldExamples examples, boolean mayMiss) {
        this.name = name;
        this.examples = examples;
        candidates = examples.propose(mayMiss);
        readers = candidates.stream().map(Candidate::reader).toList();
        Element root = examples.firstRoot();
        places = candidates.stream().map(each -> innermost(placeOf(each, root))).toList();
        points = new double[candidates.size()];
        leading = leadingPlaces(root);
    }

    boolean hasCandidates() {
        return !candidates.isEmpty();
    }

    void tryOn(SavedPage page, Element root) {
        urls.add(page.url());
        List<List<Object>> values =
                readers.stream().map(reader -> page.valuesOf(reader, root, 2)).toList();
        List<String> firsts = values.stream()
                .map(each -> each.isEmpty() ? "" : each.get(0).toString())
                .toList();
        Outcome[] found = IntStream.range(0, values.size())
                .mapToObj(i -> new Outcome(
                        Occurrence.plain(firsts.get(i)).hashCode(),
                        examples.looksRight(firsts.get(i)) && !hasBadge(candidates.get(i), root, firsts.get(i), firsts),
                        examples.isList || values.get(i).stream().distinct().count() == 1))
                .toArray(Outcome[]::new);
        outcomes.add(found);
        Map<Integer, Double> shares = sharesOf(found);
        for (int i = 0; i < found.length; i++) {
            Outcome own = found[i];
            points[i] += own.isPlausible()
                    ? (own.isSingle() ? 0.6 : 0.5) + 0.4 * shares.getOrDefault(own.value(), 0.0)
                    : own.value() == 0 ? 0 : -0.3;
        }
    }

    /** Returns whether a value is another candidate's and more, and the more is an element inside it, as "Sale" or "New" is. */
    private static boolean hasBadge(Candidate candidate, Element root, String value, List<String> others) {
        List<String> parts = others.stream()
                .filter(other -> !other.isEmpty() && !other.equals(value) && value.contains(other))
                .toList();
        return !parts.isEmpty() && parts.contains(placeOf(candidate, root).ownText());
    }

    /** A wrapper with the same text is the same place. */
    private static Element innermost(Element element) {
        String text = element.text();
        return text.isEmpty()
                ? element
                : element.stream()
                        .filter(inner -> inner.hasText() && inner.text().equals(text))
                        .reduce((outer, inner) -> inner)
                        .orElse(element);
    }

    private static Element placeOf(Candidate candidate, Element root) {
        return candidate.selector().isEmpty()
                ? root
                : Objects.requireNonNullElse(root.selectFirst(candidate.selector()), root);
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

    /** Returns which other selector the examples allow, if it is nearly as good and often gives another value. Else it is empty. */
    String doubt() {
        int best = highest(this::scoreOf);
        double least = scoreOf(best) - NEARLY_AS_GOOD;
        int rival = highest(
                other -> scoreOf(other) < least ? 0 : disputed(best, other).size());
        List<String> pages = disputed(best, rival);
        return scoreOf(rival) < least || 10 * pages.size() <= outcomes.size()
                ? ""
                : candidates.get(rival).selector()
                        + (candidates.get(rival).regex() == null ? "" : " with a regex")
                        + " fits the examples too, and differs on "
                        + Figures.count(pages.size(), "page") + "; to decide, add an example from " + pages.get(0);
    }

    private List<String> disputed(int one, int other) {
        return IntStream.range(0, outcomes.size())
                .filter(i -> outcomes.get(i)[one].isPlausible()
                        && outcomes.get(i)[other].isPlausible()
                        && outcomes.get(i)[one].value() != outcomes.get(i)[other].value())
                .mapToObj(urls::get)
                .toList();
    }

    /** A page states a fact first. What repeats it further down, such as a total or a teaser, may mean something else. */
    private Set<Element> leadingPlaces(Element root) {
        Set<Element> first = new HashSet<>();
        for (Element element : root.getAllElements()) {
            if (places.contains(element) && first.add(element) && element.closest("head") == null) {
                break;
            }
        }
        return first;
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
        return points[candidate] / Math.max(1, outcomes.size())
                + (candidates.get(candidate).isLabelled(name) ? WORTH_OF_THE_NAME : 0)
                - PRICE_OF_COST * candidates.get(candidate).cost()
                - (leading.contains(places.get(candidate)) ? 0 : PRICE_OF_AN_ECHO);
    }

    /**
     * Returns the share of the votes on a page that are for each value. Many ways to one element of the example are one witness. If
     * they part on this page, the plainest way to each value speaks for it.
     */
    private Map<Integer, Double> sharesOf(Outcome[] page) {
        Map<Element, Map<Integer, Double>> witnesses = new LinkedHashMap<>();
        for (int i = 0; i < page.length; i++) {
            if (page[i].isPlausible()) {
                witnesses
                        .computeIfAbsent(places.get(i), place -> new HashMap<>())
                        .merge(page[i].value(), 1 / (0.5 + candidates.get(i).cost()), Math::max);
            }
        }
        Map<Integer, Double> shares = new HashMap<>();
        for (Map<Integer, Double> weights : witnesses.values()) {
            double all = weights.values().stream().mapToDouble(each -> each).sum() * witnesses.size();
            weights.forEach((value, weight) -> shares.merge(value, weight / all, Double::sum));
        }
        return shares;
    }

    /** Returns the share of pages that a second candidate would add, less those on which it would contradict the first. */
    private double gainOf(int first, int second) {
        Candidate one = candidates.get(first);
        Candidate other = candidates.get(second);
        if (examples.isList
                || one.selector().isEmpty()
                || other.selector().isEmpty()
                || !Objects.equals(one.attribute(), other.attribute())
                || !String.valueOf(one.regex()).equals(String.valueOf(other.regex()))) {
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
}
