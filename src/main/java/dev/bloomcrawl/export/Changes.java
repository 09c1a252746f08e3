package dev.bloomcrawl.export;

import dev.bloomcrawl.inspect.CrawlRecords;
import dev.bloomcrawl.output.Json;
import dev.bloomcrawl.output.PageLine;
import dev.bloomcrawl.output.PlainText;
import dev.bloomcrawl.site.CurrentSite;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/**
 * Lists what one pass found new, changed or gone.
 *
 * @param withDiff each gets a unified diff of its Markdown, text or fields
 * @param asJson one JSON object a line, and not text for people
 */
public record Changes(long pass, boolean withDiff, boolean asJson) {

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
        return UnifiedDiff.of(url, old, current);
    }

    private static List<String> linesOf(Map<String, Object> line, String content) {
        Stream<String> fields = line.get("fields") instanceof Map<?, ?> named
                ? named.entrySet().stream().map(field -> field.getKey() + ": " + Json.text(field.getValue()))
                : Stream.empty();
        return Stream.concat(line.getOrDefault(content, "").toString().lines(), fields)
                .toList();
    }
}
