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
 * @param hasVaried its last change was volatile
 * @param looks the answers of the present pass that were put aside to be compared with later ones
 * @param firstLook the parts of the first of those
 * @param places those in which a later one differed from it, each with the most parts that differed there
 */
record Volatility(
        List<String> latest, boolean hasVaried, int looks, List<String> firstLook, Map<String, Integer> places) {
    /** A place whose length differed too, such as a random article, may have any length. */
    private static final int ANY_LENGTH = Integer.MAX_VALUE;

    private record Difference(String place, int removed, int added) {}

    /** Returns what is kept between passes. */
    static Volatility settled(List<String> latest, boolean hasVaried) {
        return new Volatility(latest, hasVaried, 0, List.of(), Map.of());
    }

    static @Nullable Volatility parse(@Nullable String saved) {
        if (saved == null || saved.isEmpty()) {
            return null;
        }
        List<List<String>> lists = Stream.of(saved.split("\n", -1))
                .map(line -> line.isEmpty() ? List.<String>of() : List.of(line.split(" ", -1)))
                .toList();
        Map<String, Integer> places = new HashMap<>();
        lists.get(3).stream()
                .map(place -> place.split("=", -1))
                .forEach(place -> places.put(place[0], Integer.valueOf(place[1])));
        List<String> head = lists.get(0);
        return new Volatility(
                lists.get(1), Boolean.parseBoolean(head.get(0)), Integer.parseInt(head.get(1)), lists.get(2), places);
    }

    String save() {
        return String.join(
                "\n",
                hasVaried + " " + looks,
                String.join(" ", latest),
                String.join(" ", firstLook),
                places.entrySet().stream()
                        .map(place -> place.getKey() + "=" + place.getValue())
                        .collect(joining(" ")));
    }

    /** Returns the same after one more answer, with the places in which that differs from the first. */
    Volatility afterLook(List<String> parts) {
        List<String> first = looks == 0 ? parts : firstLook;
        Map<String, Integer> known = new HashMap<>(places);
        for (Difference each : between(first, parts)) {
            known.merge(each.place(), each.removed() == each.added() ? each.added() : ANY_LENGTH, Math::max);
        }
        return new Volatility(latest, hasVaried, looks + 1, first, known);
    }

    /** Returns whether an answer differs from the latest only in places that have differed between this pass's answers. */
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
