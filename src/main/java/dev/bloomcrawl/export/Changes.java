package dev.bloomcrawl.export;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import dev.bloomcrawl.inspect.CrawlRecords;
import dev.bloomcrawl.output.Json;
import dev.bloomcrawl.output.PageLine;
import dev.bloomcrawl.output.PlainText;
import dev.bloomcrawl.site.CurrentSite;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/**
 * Lists what one pass found new, changed or gone.
 *
 * @param withDiff each gets a unified diff of its Markdown, text or fields
 * @param asJson one JSON object a line, and not text for people
 */
public record Changes(long pass, boolean withDiff, boolean asJson) {
    private static final int CONTEXT_LINES = 2;

    /** Two versions that differ in more lines than this are shown as replaced, as a diff's time grows with its square. */
    private static final int MOST_DIFFERING_LINES = 4000;

    /** Writes them, and returns how many there are. */
    public long write(CrawlRecords records, Path scratch, Writer out) throws IOException {
        long[] count = {0};
        CurrentSite.replay(records, scratch.resolve("site"), (line, before, after) -> {
            if (line.isChangeOf(pass)) {
                Uncheck.accept(out::write, entry(line, withDiff ? diff(line.url(), before.get(), after.get()) : ""));
                count[0]++;
            }
        });
        return count[0];
    }

    private String entry(PageLine line, String diff) {
        if (!asJson) {
            String outcome = !line.isGood()
                    ? " (" + line.outcome() + ")"
                    : line.duplicateOf() != null ? " (a copy of " + line.duplicateOf() + ")" : "";
            return PlainText.oneLine("%-8s%s%s".formatted(line.change(), line.url(), outcome)) + "\n" + diff;
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("url", line.url());
        fields.put("change", String.valueOf(line.change()));
        if (withDiff) {
            fields.put("diff", diff);
        }
        return Json.text(fields) + "\n";
    }

    static String diff(String url, Map<String, Object> before, Map<String, Object> now) {
        boolean bothHaveMarkdown =
                Stream.of(before, now).allMatch(line -> line.containsKey("markdown") || !line.containsKey("text"));
        List<String> old = linesOf(before, bothHaveMarkdown ? "markdown" : "text");
        List<String> current = linesOf(now, bothHaveMarkdown ? "markdown" : "text");
        Set<String> shared = new HashSet<>(old);
        shared.retainAll(new HashSet<>(current));
        Patch<String> patch = new Patch<>();
        if (Stream.concat(old.stream(), current.stream())
                        .filter(line -> !shared.contains(line))
                        .count()
                > MOST_DIFFERING_LINES) {
            patch.addDelta(new ChangeDelta<>(new Chunk<>(0, old), new Chunk<>(0, current)));
        } else {
            patch = joined(DiffUtils.diff(old, current, new MyersDiffWithLinearSpace<>()), old, current);
        }
        return patch.getDeltas().isEmpty()
                ? ""
                : UnifiedDiffUtils.generateUnifiedDiff(url, url, old, patch, CONTEXT_LINES).stream()
                        .map(line -> PlainText.oneLine(line) + "\n")
                        .collect(Collectors.joining());
    }

    /** Makes one change of edits that touch, so that old lines come before the new ones that replace them. */
    private static Patch<String> joined(Patch<String> edits, List<String> old, List<String> current) {
        Patch<String> changes = new Patch<>();
        List<AbstractDelta<String>> deltas = edits.getDeltas();
        int growth = 0;
        for (int i = 0; i < deltas.size(); ) {
            int start = deltas.get(i).getSource().getPosition();
            int end = start;
            int added = 0;
            for (; i < deltas.size() && deltas.get(i).getSource().getPosition() <= end; i++) {
                end += deltas.get(i).getSource().size();
                added += deltas.get(i).getTarget().size();
            }
            int now = start + growth;
            changes.addDelta(new ChangeDelta<>(
                    new Chunk<>(start, old.subList(start, end)), new Chunk<>(now, current.subList(now, now + added))));
            growth += added - (end - start);
        }
        return changes;
    }

    private static List<String> linesOf(Map<String, Object> line, String content) {
        Stream<String> fields = line.get("fields") instanceof Map<?, ?> named
                ? named.entrySet().stream().map(field -> field.getKey() + ": " + Json.text(field.getValue()))
                : Stream.empty();
        return Stream.concat(line.getOrDefault(content, "").toString().lines(), fields)
                .toList();
    }
}
