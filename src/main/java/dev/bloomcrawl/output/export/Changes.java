package dev.bloomcrawl.output.export;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.base.system.Resources;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import dev.bloomcrawl.output.site.Revision;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/**
 * Lists what one pass found new, changed or gone. Edits of pages come first, then new pages, then those that have gone, and
 * then the rest, such as failures, redirects and files.
 *
 * @param wanted chooses among the pass's lines
 * @param withVolatile without it, the volatile ones are only counted
 * @param withDiff each gets a unified diff of its Markdown, text or fields
 * @param asJson one JSON object a line, and not text for people
 */
public record Changes(Predicate<PageRecord> wanted, boolean withVolatile, boolean withDiff, boolean asJson) {
    private enum Group {
        EDITED,
        NEW,
        GONE,
        OTHER,
        VOLATILE
    }

    /** How many there were. The volatile URLs are not among the changes. */
    public record Counts(long changes, long volatileUrls) {
        private Counts plus(Counts more) {
            return new Counts(changes + more.changes, volatileUrls + more.volatileUrls);
        }
    }

    public Counts write(CrawlRecords records, Path scratch, Writer out) throws IOException {
        try (Stream<Revision> changes = of(wanted, records, scratch)) {
            return changes.map(change -> write(change, records, out)).reduce(new Counts(0, 0), Counts::plus);
        }
    }

    private Counts write(Revision change, CrawlRecords records, Writer out) {
        PageRecord line = records.lineAt(change.line());
        if (withVolatile || !line.isVolatile()) {
            Uncheck.accept(out::write, entry(line, withDiff ? diff(change, records) : ""));
        }
        return line.isVolatile() ? new Counts(0, 1) : new Counts(1, 0);
    }

    /** Returns the wanted lines, group by group. They are sorted on disk. The caller closes the stream. */
    public static Stream<Revision> of(Predicate<PageRecord> wanted, CrawlRecords records, Path scratch)
            throws IOException {
        Map<Group, Writer> files = new EnumMap<>(Group.class);
        try (Resources open = new Resources()) {
            for (Group group : Group.values()) {
                files.put(group, open.own(Files.newBufferedWriter(scratch.resolve(group.name()))));
            }
            CurrentSite.replay(records, scratch.resolve("changes"), (line, revision) -> {
                if (wanted.test(line)) {
                    Uncheck.accept(requireNonNull(files.get(groupOf(line, records)))::write, revision.save() + "\n");
                }
            });
            for (Writer file : files.values()) {
                file.flush();
            }
        }
        return Stream.of(Group.values())
                .map(group -> Uncheck.apply(Files::lines, scratch.resolve(group.name())))
                .reduce(Stream.empty(), Stream::concat)
                .map(Revision::parse);
    }

    /** Returns a unified diff of a page's Markdown, text or fields. */
    public static String diff(Revision change, CrawlRecords records) {
        PageRecord before = change.wordsBefore(records);
        PageRecord now = change.wordsAfter(records);
        Field content = Stream.of(before, now).allMatch(line -> line.has(Field.MARKDOWN) || !line.has(Field.TEXT))
                ? Field.MARKDOWN
                : Field.TEXT;
        return UnifiedDiff.of(
                records.lineAt(change.line()).url(), linesOf(before, content, now), linesOf(now, content, before));
    }

    private static Group groupOf(PageRecord line, CrawlRecords records) {
        boolean isPage = line.isGood() && (line.isHtml() || line.hasText()) && records.wasLinkedTo(line.url());
        return switch (line.change()) {
            case CHANGED -> isPage ? Group.EDITED : Group.OTHER;
            case NEW -> isPage ? Group.NEW : Group.OTHER;
            case GONE -> Group.GONE;
            case SAME -> Group.VOLATILE;
        };
    }

    private String entry(PageRecord line, String diff) {
        String change = line.isVolatile() ? "volatile" : line.change().label();
        if (!asJson) {
            String outcome = !line.isGood()
                    ? " (" + line.outcome() + ")"
                    : line.duplicateOf() != null ? " (a copy of " + line.duplicateOf() + ")" : "";
            return PlainText.oneLine("%-7s %s%s".formatted(change, line.url(), outcome)) + "\n" + diff;
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("url", line.url());
        fields.put("change", change);
        if (withDiff) {
            fields.put("diff", diff);
        }
        return Json.text(fields) + "\n";
    }

    /** The title and noindex are shown only where the other version has others. */
    private static List<String> linesOf(PageRecord line, Field content, PageRecord other) {
        Stream<String> head = Stream.of(Field.TITLE, Field.NOINDEX)
                .filter(field ->
                        line.has(field) && other.hasText() && !line.text(field).equals(other.text(field)))
                .map(field -> field.label + ": " + line.text(field));
        return Stream.concat(
                        Stream.concat(head, line.text(content).lines()),
                        line.fields().entrySet().stream()
                                .map(field -> field.getKey() + ": " + Json.text(field.getValue())))
                .toList();
    }
}
