package dev.bloomcrawl.output.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.output.files.FileNames;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Saves each page's Markdown under {@code markdown/}, for {@code output.markdown}. */
record MarkdownFileSink(StagedFiles files) implements Sink {
    @Override
    public void stage(Visit visit) throws IOException {
        String markdown = visit.page().markdown();
        if (visit.page().has(Field.MARKDOWN) && visit.hasBodyToKeep()) {
            visit.set(
                    Field.MARKDOWN_FILE,
                    files.add(
                            visit,
                            FileNames.Kind.MARKDOWN,
                            new ByteArrayInputStream(PlainText.wellFormed(frontMatterOf(visit) + markdown)
                                    .getBytes(UTF_8))));
        }
    }

    /** Each value is a JSON string, which YAML reads as the same text. */
    private static String frontMatterOf(Visit visit) {
        if (!visit.policy.settings.output().metadata()) {
            return "";
        }
        Map<String, Object> values =
                new LinkedHashMap<>(Map.of("url", visit.entry.url().toString()));
        if (visit.page().has(Field.TITLE)) {
            values.put("title", visit.page().title());
        }
        values.putAll(visit.page().metadata());
        values.remove("json_ld");
        return values.entrySet().stream()
                .map(value -> value.getKey() + ": " + Json.text(value.getValue()) + "\n")
                .collect(Collectors.joining("", "---\n", "---\n\n"));
    }
}
