package dev.bloomcrawl.output.export;

import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import dev.bloomcrawl.output.site.CurrentSite.Revision;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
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
        try (Stream<Revision> changes = of(pass, records, scratch)) {
            changes.forEach(change -> {
                Uncheck.accept(out::write, entry(change.line(), withDiff ? diff(change) : ""));
                count[0]++;
            });
        }
        return count[0];
    }

    /** Returns what a pass found new, changed or gone. The caller closes the stream. */
    public static Stream<Revision> of(long pass, CrawlRecords records, Path scratch) throws IOException {
        return CurrentSite.replay(records, scratch.resolve("changes"))
                .filter(revision -> revision.line().isChangeOf(pass));
    }

    private String entry(PageRecord line, String diff) {
        if (!asJson) {
            String outcome = !line.isGood()
                    ? " (" + line.outcome() + ")"
                    : line.duplicateOf() != null ? " (a copy of " + line.duplicateOf() + ")" : "";
            return PlainText.oneLine("%-8s%s%s".formatted(line.change().label(), line.url(), outcome)) + "\n" + diff;
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("url", line.url());
        fields.put("change", line.change().label());
        if (withDiff) {
            fields.put("diff", diff);
        }
        return Json.text(fields) + "\n";
    }

    /** Returns a unified diff of a page's Markdown, text or fields. */
    public static String diff(Revision change) {
        PageRecord before = change.before().get();
        PageRecord now = change.after().get();
        Field content = Stream.of(before, now).allMatch(line -> line.has(Field.MARKDOWN) || !line.has(Field.TEXT))
                ? Field.MARKDOWN
                : Field.TEXT;
        return UnifiedDiff.of(change.line().url(), linesOf(before, content), linesOf(now, content));
    }

    private static List<String> linesOf(PageRecord line, Field content) {
        return Stream.concat(
                        line.text(content).lines(),
                        line.fields().entrySet().stream()
                                .map(field -> field.getKey() + ": " + Json.text(field.getValue())))
                .toList();
    }
}
