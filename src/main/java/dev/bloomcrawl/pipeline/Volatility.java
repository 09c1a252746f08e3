package dev.bloomcrawl.pipeline;

import static java.util.stream.Collectors.joining;

import dev.bloomcrawl.base.text.LineMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the way in which a URL changes. Its answers are lists of {@linkplain ComparedParts parts}. Where two lists
 * differ, a <em>place</em> is named by the parts around it that both have, and by how often each of those has come.
 *
 * @param latest the parts of its latest line that differed from the one before
 * @param firstLook the parts of an answer that waits to be compared with a second one, or none
 * @param places those that differed between two requests in a row, each with the most parts that differed there
 */
record Volatility(List<String> latest, List<String> firstLook, Map<String, Integer> places) {
    /** A place whose length differed too, such as a random article, may have any length. */
    private static final int ANY_LENGTH = Integer.MAX_VALUE;

    private static final int MOST_PLACES = 1000;

    private record Difference(String place, int removed, int added) {}

    static @Nullable Volatility parse(@Nullable String saved) {
        if (saved == null || saved.isEmpty()) {
            return null;
        }
        List<List<String>> lists = Stream.of(saved.split("\n", -1))
                .map(line -> line.isEmpty() ? List.<String>of() : List.of(line.split(" ", -1)))
                .toList();
        Map<String, Integer> places = new HashMap<>();
        lists.get(2).stream()
                .map(place -> place.split("=", -1))
                .forEach(place -> places.put(place[0], Integer.valueOf(place[1])));
        return new Volatility(lists.get(0), lists.get(1), places);
    }

    String save() {
        return String.join(" ", latest) + "\n" + String.join(" ", firstLook) + "\n"
                + places.entrySet().stream()
                        .map(place -> place.getKey() + "=" + place.getValue())
                        .collect(joining(" "));
    }

    /** Returns the same, with the places in which a second answer differs from the first look. */
    Volatility learning(List<String> secondLook) {
        Map<String, Integer> known = new HashMap<>(places.size() < MOST_PLACES ? places : Map.of());
        for (Difference each : between(firstLook, secondLook)) {
            known.merge(each.place(), each.removed() == each.added() ? each.added() : ANY_LENGTH, Math::max);
        }
        return new Volatility(latest, List.of(), known);
    }

    /** Returns whether an answer differs from the latest only in places that differ on every request. */
    boolean explains(List<String> parts) {
        return !places.isEmpty()
                && between(latest, parts).stream()
                        .allMatch(
                                each -> Math.max(each.removed(), each.added()) <= places.getOrDefault(each.place(), 0));
    }

    private static List<Difference> between(List<String> old, List<String> now) {
        int[] matches = LineMatcher.match(old, now);
        List<Difference> differences = new ArrayList<>();
        Map<String, Integer> repeats = new HashMap<>();
        String above = "start";
        int oldFrom = 0;
        int nowFrom = 0;
        for (int i = 0; i <= old.size(); i++) {
            int match = i == old.size() ? now.size() : matches[i];
            if (match == LineMatcher.REMOVED) {
                continue;
            }
            String below = i == old.size() ? "end" : old.get(i) + "." + repeats.merge(old.get(i), 1, Integer::sum);
            if (i > oldFrom || match > nowFrom) {
                differences.add(new Difference(above + ">" + below, i - oldFrom, match - nowFrom));
            }
            above = below;
            oldFrom = i + 1;
            nowFrom = match + 1;
        }
        return differences;
    }
}
