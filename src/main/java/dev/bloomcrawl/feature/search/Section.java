package dev.bloomcrawl.feature.search;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.bloomcrawl.output.export.PageChunk;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.TextField;

/**
 * A chunk as the index stores it.
 *
 * @param page its URL without the anchor
 * @param text its words, without its opening headings, Markdown's marks and the targets of its links
 */
record Section(String page, String url, String title, List<String> headings, String text) {
    private static final Pattern MARKUP = Pattern.compile(String.join(
            "|",
            "\\\\(\\p{Punct})",
            "]\\([^ )]*+\\)",
            "!?\\[(?=[^]\\n]{0,500}+]\\()",
            "</?(?:strong|em|del|su[bp]|br)>",
            "(?<=\\S)\\*++|\\*++(?=\\p{L})|`++",
            "(?m:^[ >]*+(?:- )?(?:```.*|#{1,6} |\\|[-| :]++$)|^[ >]++)"));

    /** A short line that is no sentence, up to any bracket; or a row's first cell. */
    private static final Pattern LABEL = Pattern.compile("(?m)^(?:\\| )?([^|(\\n]{1,60}+)(?:[|(]|(?<![.,:;])$)");

    static Section of(String page, PageChunk chunk) {
        String text = MARKUP.matcher(chunk.markdown().replaceFirst("^(?:#{1,6} .*\\n++)++", ""))
                .replaceAll(found -> Matcher.quoteReplacement(requireNonNullElse(found.group(1), "")));
        return new Section(page, chunk.url(), chunk.title(), chunk.headings(), text);
    }

    static Section of(Document stored) {
        return new Section(
                stored.get("address"),
                stored.get("url"),
                stored.get("title"),
                List.of(stored.getValues("heading")),
                stored.get("text"));
    }

    Document toDocument() {
        Document document = new Document();
        document.add(new StoredField("address", page));
        document.add(new StoredField("url", url));
        document.add(new StoredField("title", title));
        headings.forEach(heading -> document.add(new StoredField("heading", heading)));
        document.add(new StoredField("text", text));
        int outer = Math.max(0, headings.size() - 1);
        for (SearchField field : SearchField.values()) {
            String words = switch (field.part) {
                case TITLE -> title;
                case HEADING -> headings.isEmpty() ? title : headings.get(outer);
                case LABELS ->
                    LABEL.matcher(text).results().map(label -> label.group(1)).collect(joining("\n"));
                case BODY -> String.join("\n", headings) + "\n" + text;
            };
            document.add(new TextField(field.name(), words, TextField.Store.NO));
        }
        return document;
    }
}
