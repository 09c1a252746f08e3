package dev.bloomcrawl.base.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds the lines that two versions of a text keep in the same order, in time n log n for any input.
 *
 * <p>The best answer takes quadratic time when many lines have moved. So the search for it (Myers, 1986) stops at {@link
 * #MOST_EDITS}. Beyond that, the texts are split at the lines that each has once, as in patience diff, and each piece is
 * searched a stretch at a time. The answer is then still right, but may keep fewer lines than it could.
 */
public final class LineMatcher {
    public static final int REMOVED = -1;

    /** A search costs at most this many steps for each line that it gets past. */
    private static final int MOST_EDITS = 256;

    /** A place in both texts: before line {@code x} of the old one, and line {@code y} of the new. */
    private record Point(int x, int y) {}

    private final int[] old;
    private final int[] current;
    private final int[] matches;

    private LineMatcher(int[] old, int[] current) {
        this.old = old;
        this.current = current;
        matches = new int[old.length];
        Arrays.fill(matches, REMOVED);
    }

    /** Returns each old line's index among the current ones, or {@link #REMOVED}. The indexes rise. */
    public static int[] match(List<String> old, List<String> current) {
        Map<String, Integer> ids = new HashMap<>();
        int[] oldIds = idsOf(old, ids);
        int[] currentIds = idsOf(current, ids);
        // A line that only one text has cannot match, so it need not count towards the search's limit.
        int[] oldShared = indexesOfShared(oldIds, counts(currentIds, ids.size()));
        int[] currentShared = indexesOfShared(currentIds, counts(oldIds, ids.size()));
        LineMatcher matcher = new LineMatcher(pick(oldIds, oldShared), pick(currentIds, currentShared));
        matcher.matchAll(ids.size());
        int[] matches = new int[old.size()];
        Arrays.fill(matches, REMOVED);
        for (int i = 0; i < oldShared.length; i++) {
            if (matcher.matches[i] != REMOVED) {
                matches[oldShared[i]] = currentShared[matcher.matches[i]];
            }
        }
        return matches;
    }

    private void matchAll(int idCount) {
        Point from = new Point(0, 0);
        Point end = new Point(old.length, current.length);
        if (from.equals(end) || search(from, end).equals(end)) {
            return;
        }
        Arrays.fill(matches, REMOVED);
        for (Point anchor : anchors(idCount)) {
            matchBetween(from, anchor);
            matches[anchor.x] = anchor.y;
            from = new Point(anchor.x + 1, anchor.y + 1);
        }
        matchBetween(from, end);
    }

    private void matchBetween(Point start, Point end) {
        Point from = start;
        while (from.x < end.x && from.y < end.y) {
            from = search(from, end);
        }
    }

    /** Records the matches on the path that gets furthest with {@link #MOST_EDITS}, and returns where it ends. */
    private Point search(Point from, Point end) {
        // After d edits, of which i are removals, rounds[d][i] is the furthest old line, or -1 if no such path exists.
        List<int[]> rounds = new ArrayList<>();
        Point best = from;
        int bestEdits = 0;
        int bestRemovals = 0;
        for (int edits = 0; edits <= MOST_EDITS && !best.equals(end); edits++) {
            int[] furthest = new int[edits + 1];
            for (int removals = 0; removals <= edits; removals++) {
                int x = edits == 0 ? from.x : afterEdit(rounds.get(edits - 1), removals);
                int y = x + shift(from, edits, removals);
                if (x < 0 || x > end.x || y > end.y) {
                    furthest[removals] = -1;
                    continue;
                }
                while (x < end.x && y < end.y && old[x] == current[y]) {
                    x++;
                    y++;
                }
                furthest[removals] = x;
                if (x + y > best.x + best.y) {
                    best = new Point(x, y);
                    bestEdits = edits;
                    bestRemovals = removals;
                }
            }
            rounds.add(furthest);
        }
        recordPath(rounds.subList(0, bestEdits + 1), bestRemovals, from);
        return best;
    }

    private void recordPath(List<int[]> rounds, int allRemovals, Point from) {
        int removals = allRemovals;
        for (int edits = rounds.size() - 1; edits >= 0; edits--) {
            int start = edits == 0 ? from.x : afterEdit(rounds.get(edits - 1), removals);
            for (int x = start; x < rounds.get(edits)[removals]; x++) {
                matches[x] = x + shift(from, edits, removals);
            }
            if (edits > 0 && start != afterInsertion(rounds.get(edits - 1), removals)) {
                removals--;
            }
        }
    }

    /** Returns y - x on a path with these edits. */
    private static int shift(Point from, int edits, int removals) {
        return from.y - from.x + edits - 2 * removals;
    }

    private static int afterEdit(int[] lastRound, int removals) {
        int afterRemoval = removals > 0 && lastRound[removals - 1] >= 0 ? lastRound[removals - 1] + 1 : -1;
        return Math.max(afterRemoval, afterInsertion(lastRound, removals));
    }

    private static int afterInsertion(int[] lastRound, int removals) {
        return removals < lastRound.length ? lastRound[removals] : -1;
    }

    /** Of the lines that each text has once, returns the longest series that both have in the same order. */
    private List<Point> anchors(int idCount) {
        int[] inOld = counts(old, idCount);
        int[] inCurrent = counts(current, idCount);
        int[] currentIndex = new int[idCount];
        IntStream.range(0, current.length).forEach(y -> currentIndex[current[y]] = y);
        // By length less one: the last line of the series that ends earliest in the current text.
        int[] lastX = new int[old.length];
        int[] lastY = new int[old.length];
        int[] previousX = new int[old.length];
        int longest = 0;
        for (int x = 0; x < old.length; x++) {
            if (inOld[old[x]] == 1 && inCurrent[old[x]] == 1) {
                int y = currentIndex[old[x]];
                int before = -Arrays.binarySearch(lastY, 0, longest, y) - 1;
                previousX[x] = before == 0 ? -1 : lastX[before - 1];
                lastX[before] = x;
                lastY[before] = y;
                longest = Math.max(longest, before + 1);
            }
        }
        Point[] anchors = new Point[longest];
        for (int i = longest - 1; i >= 0; i--) {
            int x = i == longest - 1 ? lastX[i] : previousX[anchors[i + 1].x];
            anchors[i] = new Point(x, currentIndex[old[x]]);
        }
        return List.of(anchors);
    }

    private static int[] idsOf(List<String> lines, Map<String, Integer> ids) {
        return lines.stream()
                .mapToInt(line -> ids.computeIfAbsent(line, unseen -> ids.size()))
                .toArray();
    }

    private static int[] counts(int[] ids, int idCount) {
        int[] counts = new int[idCount];
        for (int id : ids) {
            counts[id]++;
        }
        return counts;
    }

    private static int[] indexesOfShared(int[] ids, int[] countsInOther) {
        return IntStream.range(0, ids.length)
                .filter(i -> countsInOther[ids[i]] > 0)
                .toArray();
    }

    private static int[] pick(int[] values, int[] indexes) {
        return IntStream.of(indexes).map(i -> values[i]).toArray();
    }
}
