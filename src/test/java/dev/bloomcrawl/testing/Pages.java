package dev.bloomcrawl.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The lines of a {@code pages.jsonl}. */
public record Pages(List<JsonNode> lines) {
    public static Pages in(Path directory) {
        try {
            return new Pages(Files.readAllLines(directory.resolve("pages.jsonl")).stream()
                    .map(JsonMapper.shared()::readTree)
                    .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Pages parse(String text) {
        return new Pages(text.lines().map(JsonMapper.shared()::readTree).toList());
    }

    /** Returns the URLs sorted, as the file's own order depends on which thread was quicker. */
    public List<String> urls() {
        return lines.stream().map(Pages::url).sorted().toList();
    }

    /** Returns the URLs without their origins, sorted. */
    public List<String> targets() {
        return lines.stream().map(Pages::target).sorted().toList();
    }

    /** Returns the one line of a URL or target. */
    public JsonNode of(String url) {
        List<String> names = lines.stream()
                .map(url.startsWith("/") ? Pages::target : Pages::url)
                .toList();
        assertThat(names).containsOnlyOnce(url);
        return lines.get(names.indexOf(url));
    }

    /** Returns some fields of one line, joined by spaces, with "-" for those left out. */
    public String fields(String url, String... names) {
        JsonNode line = of(url);
        return String.join(
                " ",
                List.of(names).stream()
                        .map(name -> line.has(name) ? line.get(name).asString() : "-")
                        .toList());
    }

    private static String url(JsonNode line) {
        return line.get("url").asString();
    }

    private static String target(JsonNode line) {
        return url(line).substring(url(line).indexOf('/', 8));
    }
}
