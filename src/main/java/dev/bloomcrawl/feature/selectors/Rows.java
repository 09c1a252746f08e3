package dev.bloomcrawl.feature.selectors;

import dev.bloomcrawl.feature.selectors.FieldExamples.Example;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.select.Elements;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a list: the like elements that each hold one value of every field.
 *
 * @param trials by field, with the rows as their examples
 */
record Rows(String selector, Map<String, Trial> trials) {
    /** Takes, by field, its values on each page. Returns null if no kind of element has them apart. */
    static @Nullable Rows find(Map<String, List<Example>> fields) {
        Example most = fields.values().stream()
                .flatMap(List::stream)
                .max(Comparator.comparingInt(example -> example.values().size()))
                .orElseThrow();
        List<Candidate> candidates = Occurrence.in(most.root(), most.values().get(0), most.page()).stream()
                .limit(6)
                .flatMap(found -> Stream.concat(Stream.of(found.element()), found.element().parents().stream())
                        .limit(8))
                .distinct()
                .flatMap(row -> Candidates.forRow(row).stream())
                .filter(candidate -> !candidate.selector().contains(":"))
                .sorted(Comparator.comparingDouble(Candidate::cost))
                .toList();
        Rows best = null;
        double bestScore = Double.NEGATIVE_INFINITY;
        for (Candidate candidate : candidates.stream().distinct().limit(150).toList()) {
            Elements matches = most.root().select(candidate.selector());
            double score = likeRows(matches, most) - 0.2 * candidate.cost();
            Rows rows = score > bestScore && matches.size() >= most.values().size()
                    ? tryOut(candidate.selector(), fields)
                    : null;
            if (rows != null) {
                best = rows;
                bestScore = score;
            }
        }
        return best;
    }

    /** Rewards covering the siblings that are built like the example's row, and punishes matches that are not. */
    private static double likeRows(Elements matches, Example example) {
        String value = example.values().get(0);
        Element row = matches.stream()
                .filter(match -> !Occurrence.in(match, value, example.page()).isEmpty())
                .findFirst()
                .orElse(null);
        if (row == null) {
            return Double.NEGATIVE_INFINITY;
        }
        long missed = row.siblingElements().stream()
                .filter(sibling -> isLike(sibling, row) && !matches.contains(sibling))
                .count();
        long strangers = matches.stream().filter(match -> !isLike(match, row)).count();
        return -3.0 * (missed + strangers) / matches.size();
    }

    private static boolean isLike(Element one, Element other) {
        return one.normalName().equals(other.normalName())
                && one.parents().size() == other.parents().size()
                && Objects.equals(firstTagOf(one), firstTagOf(other));
    }

    private static @Nullable String firstTagOf(Element element) {
        Element first = element.firstElementChild();
        return first == null ? null : first.normalName();
    }

    private static @Nullable Rows tryOut(String selector, Map<String, List<Example>> fields) {
        Map<String, Trial> trials = new LinkedHashMap<>();
        for (Map.Entry<String, List<Example>> field : fields.entrySet()) {
            List<Example> inRows = new ArrayList<>();
            for (Example page : field.getValue()) {
                // Each value is in a later row than the one before. A row may lack a field.
                Elements rows = page.root().select(selector);
                int at = 0;
                for (String value : page.values()) {
                    int found = indexOf(rows, at, value, page.page());
                    if (found < 0) {
                        return null;
                    }
                    inRows.add(new Example(page.page(), rows.get(found), List.of(value)));
                    at = found + 1;
                }
            }
            Trial trial = new Trial(field.getKey(), new FieldExamples(inRows, false), false);
            if (!trial.hasCandidates()) {
                return null;
            }
            trials.put(field.getKey(), trial);
        }
        return new Rows(selector, trials);
    }

    /** A row that has just that value comes before one that has it as a part, as "Rope 12" has "Rope 1". */
    private static int indexOf(Elements rows, int from, String value, SavedPage page) {
        int asAPart = -1;
        for (int i = 0; i < rows.size(); i++) {
            int at = (from + i) % rows.size();
            List<Occurrence> found = Occurrence.in(rows.get(at), value, page);
            if (found.stream().anyMatch(each -> !each.isPart())) {
                return at;
            }
            asAPart = asAPart < 0 && !found.isEmpty() ? at : asAPart;
        }
        return asAPart;
    }
}
