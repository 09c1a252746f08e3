package dev.bloomcrawl.output.export;

import dev.bloomcrawl.base.text.LineMatcher;
import dev.bloomcrawl.base.text.PlainText;
import java.util.ArrayList;
import java.util.List;

/** Formats the difference between two versions of a text, as {@code diff -U2} does. */
final class UnifiedDiff {
    private static final int CONTEXT_LINES = 2;

    /** A range of old lines, and the current ones in its place. The ends are exclusive. */
    private record Edit(int oldStart, int oldEnd, int currentStart, int currentEnd) {}

    private final List<String> old;
    private final List<String> current;
    private final StringBuilder out = new StringBuilder();

    private UnifiedDiff(List<String> old, List<String> current) {
        this.old = old;
        this.current = current;
    }

    /** Returns the diff with its line ends and without control characters, or the empty string if nothing differs. */
    static String of(String name, List<String> old, List<String> current) {
        return old.equals(current) ? "" : new UnifiedDiff(old, current).format(name);
    }

    private String format(String name) {
        write("--- ", List.of(name));
        write("+++ ", List.of(name));
        List<Edit> edits = edits();
        int first = 0;
        for (int next = 1; next <= edits.size(); next++) {
            if (next == edits.size() || edits.get(next).oldStart - edits.get(next - 1).oldEnd > 2 * CONTEXT_LINES) {
                writeHunk(edits.subList(first, next));
                first = next;
            }
        }
        return out.toString();
    }

    private List<Edit> edits() {
        int[] matches = LineMatcher.match(old, current);
        List<Edit> edits = new ArrayList<>();
        int oldStart = 0;
        int currentStart = 0;
        for (int i = 0; i <= old.size(); i++) {
            // The two ends count as a match.
            int match = i < old.size() ? matches[i] : current.size();
            if (match != LineMatcher.REMOVED) {
                if (i > oldStart || match > currentStart) {
                    edits.add(new Edit(oldStart, i, currentStart, match));
                }
                oldStart = i + 1;
                currentStart = match + 1;
            }
        }
        return edits;
    }

    private void writeHunk(List<Edit> edits) {
        Edit first = edits.get(0);
        Edit last = edits.get(edits.size() - 1);
        int before = Math.min(CONTEXT_LINES, first.oldStart);
        int after = Math.min(CONTEXT_LINES, old.size() - last.oldEnd);
        out.append("@@ -" + range(first.oldStart - before, last.oldEnd + after) + " +"
                + range(first.currentStart - before, last.currentEnd + after) + " @@\n");
        int written = first.oldStart - before;
        for (Edit edit : edits) {
            write(" ", old.subList(written, edit.oldStart));
            write("-", old.subList(edit.oldStart, edit.oldEnd));
            write("+", current.subList(edit.currentStart, edit.currentEnd));
            written = edit.oldEnd;
        }
        write(" ", old.subList(written, written + after));
    }

    /** Lines count from one, and an empty range names the line before it. */
    private static String range(int start, int end) {
        return (start == end ? start : start + 1) + "," + (end - start);
    }

    private void write(String mark, List<String> lines) {
        lines.forEach(line -> out.append(mark).append(PlainText.oneLine(line)).append('\n'));
    }
}
