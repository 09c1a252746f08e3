package dev.bloomcrawl.feature.selectors;

import dev.bloomcrawl.pipeline.parse.FieldReader;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jsoup.nodes.Element;

/** The examples of one field: which selectors give them, and which other values look like them. */
final class FieldExamples {
    private static final int MOST_CANDIDATES = 40;

    /** Of the candidates that lead to one element, only so many are kept, so that other places get their turn. */
    private static final int MOST_OF_ONE_PLACE = 12;

    /** A part of a page, and the values that the field has in it. */
    record Example(SavedPage page, Element root, List<String> values) {}

    final boolean isList;
    private final List<Example> examples;
    private final int longest;
    private final boolean areAllFigures;
    private final boolean isAnyAFigure;
    private final boolean mayEndInAColon;

    FieldExamples(List<Example> examples, boolean isList) {
        this.examples = examples;
        this.isList = isList;
        List<String> given =
                examples.stream().flatMap(example -> example.values().stream()).toList();
        longest = given.stream().mapToInt(String::length).max().orElse(0);
        areAllFigures = given.stream().allMatch(FieldExamples::isFigure);
        isAnyAFigure = given.stream().anyMatch(FieldExamples::isFigure);
        mayEndInAColon = given.stream().anyMatch(each -> each.endsWith(":"));
    }

    Element firstRoot() {
        return examples.get(0).root();
    }

    /** Returns the plainest selectors that give every example. With {@code mayMiss}, if there is none, those that miss the fewest. */
    List<Candidate> propose(boolean mayMiss) {
        Map<String, Candidate> kept = new LinkedHashMap<>();
        Map<String, Integer> misses = new HashMap<>();
        // People copy a value from wherever they see it, so one selector may not give them all.
        for (int allowed = 0; kept.isEmpty() && allowed < (mayMiss ? examples.size() : 1); allowed++) {
            int most = allowed;
            for (Example example : examples) {
                for (Occurrence found :
                        Occurrence.in(example.root(), example.values().get(0), example.page())) {
                    Candidates.of(found, example.root()).stream()
                            .sorted(Comparator.comparingDouble(Candidate::cost))
                            .filter(candidate -> misses.computeIfAbsent(
                                            candidate.key(),
                                            key -> missedBy(candidate).size())
                                    <= most)
                            .limit(MOST_OF_ONE_PLACE)
                            .forEach(candidate -> kept.putIfAbsent(candidate.key(), candidate));
                }
            }
        }
        return kept.values().stream()
                .sorted(Comparator.comparingDouble(Candidate::cost))
                .limit(MOST_CANDIDATES)
                .toList();
    }

    /** Returns the examples whose values a candidate does not give. */
    List<Example> missedBy(Candidate candidate) {
        FieldReader reader = candidate.reader();
        return examples.stream()
                .filter(example -> {
                    List<Object> values = example.page().valuesOf(reader, example.root(), isList ? 1000 : 1);
                    return !example.values().stream()
                            .allMatch(wanted -> values.stream()
                                    .anyMatch(value -> isValue(value.toString(), wanted, example.page())));
                })
                .toList();
    }

    /** A link may have been copied as the page's source has it. */
    private static boolean isValue(String value, String wanted, SavedPage page) {
        return Occurrence.isSame(value, wanted)
                || (value.startsWith("http") && value.equals(page.html().absolute(wanted)));
    }

    /** A price looks like a price, and a name is not a paragraph. */
    boolean looksRight(String value) {
        return !value.isBlank()
                && value.length() <= 4 * longest + 60
                && (!areAllFigures || isFigure(value))
                && (isAnyAFigure || value.codePoints().anyMatch(Character::isLetter))
                && (!value.endsWith(":") || mayEndInAColon);
    }

    private static boolean isFigure(String text) {
        return text.codePoints().anyMatch(Character::isDigit)
                && text.codePoints().filter(Character::isLetter).count() <= 4;
    }
}
