package dev.bloomcrawl.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.output.FileNames;
import dev.bloomcrawl.output.Json;
import dev.bloomcrawl.output.PlainText;
import dev.bloomcrawl.worker.PageResult;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Saves each page's Markdown under {@code markdown/}, for {@code output.markdown}. */
record MarkdownFileSink(StagedFiles files) implements Sink {
    @Override
    public void stage(PageResult result) throws IOException {
        String markdown = result.page.markdown;
        if (markdown != null && result.hasBodyToKeep()) {
            result.page.markdownFile = files.add(
                    result,
                    FileNames.Kind.MARKDOWN,
                    new ByteArrayInputStream(PlainText.wellFormed(frontMatterOf(result) + markdown)
                            .getBytes(UTF_8)));
        }
    }

    /** Each value is a JSON string, which YAML reads as the same text. */
    private static String frontMatterOf(PageResult result) {
        if (!result.policy.settings.output().metadata()) {
            return "";
        }
        Map<String, Object> values =
                new LinkedHashMap<>(Map.of("url", result.entry.url().toString()));
        if (result.page.title != null) {
            values.put("title", result.page.title);
        }
        values.putAll(Objects.requireNonNullElse(result.page.metadata, Map.of()));
        values.remove("json_ld");
        return values.entrySet().stream()
                .map(value -> value.getKey() + ": " + Json.text(value.getValue()) + "\n")
                .collect(Collectors.joining("", "---\n", "---\n\n"));
    }
}
