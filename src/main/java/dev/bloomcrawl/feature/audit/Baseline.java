package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.config.TextFiles;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.model.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** The findings of an earlier check, as {@code --format json} wrote them. They are known, and fail nothing. */
public final class Baseline {
    private static final JsonFactory JSON = new JsonFactory();

    private final Path copy;
    private final String name;

    /** Checks a file before the crawl starts. It is copied, as it may be a pipe. */
    public Baseline(Path file, Path scratch) {
        this.name = file.toString();
        this.copy = scratch.resolve("baseline");
        try (InputStream bytes = Files.newInputStream(file)) {
            Files.copy(bytes, copy);
        } catch (IOException e) {
            throw new ConfigException(TextFiles.unreadable(name, e).getMessage()
                    + "; it is the baseline, which check --format json writes");
        }
        forEach(finding -> {});
    }

    /**
     * Returns what a finding shares with itself in another check. That one part of a site could not be checked must not excuse
     * another, so there the cause counts too.
     */
    static String keyOf(Finding finding) {
        return PlainText.forJson(String.join(
                " ",
                finding.rule().label(),
                finding.page().url(),
                finding.link(),
                finding.rule() == Rule.INCOMPLETE ? finding.detail().replaceAll("[\\d,]+", "") : ""));
    }

    /**
     * Puts each finding that a test accepts into a table, and returns their number.
     *
     * @param origin the site's. A baseline that knows nothing of it is of the same site at another address, as a preview's is
     */
    long load(TextTable table, @Nullable String origin, Predicate<Finding> wanted) {
        String[] earlier = {null};
        forEach(finding -> {
            WebUrl page = WebUrl.parse(finding.page().url());
            if (page != null && (earlier[0] == null || page.origin().equals(origin))) {
                earlier[0] = page.origin();
            }
        });
        long[] count = {0};
        forEach(finding -> {
            String key = keyOf(finding);
            key = origin == null || earlier[0] == null ? key : key.replace(" " + earlier[0] + "/", " " + origin + "/");
            if (wanted.test(finding) && table.get(key) == null) {
                table.put(key, "");
                count[0]++;
            }
        });
        return count[0];
    }

    /** A tool such as jq may have indented the objects, or put them into an array. */
    private void forEach(Consumer<Finding> visitor) {
        int line = 1;
        try (Reader text = TextFiles.open(Files.newInputStream(copy));
                JsonParser json = JSON.createParser(ObjectReadContext.empty(), text)) {
            for (JsonToken token; (token = json.nextToken()) != null; ) {
                line = json.currentLocation().getLineNr();
                if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
                    if (!(Json.read(json) instanceof Map<?, ?> fields)
                            || !(fields.get("rule") instanceof String label)
                            || !(fields.get("page") instanceof String page)) {
                        throw notFindings(line);
                    }
                    // A later version may have more rules.
                    Stream.of(Rule.values())
                            .filter(rule -> rule.label().equals(label))
                            .forEach(rule -> visitor.accept(new Finding(
                                    rule,
                                    new Place(page, -1),
                                    textOf(fields, "link"),
                                    "",
                                    0,
                                    textOf(fields, "detail"),
                                    null)));
                }
            }
        } catch (JacksonException e) {
            throw notFindings(e.getLocation() == null ? line : e.getLocation().getLineNr());
        } catch (IOException e) {
            throw TextFiles.unreadable(name, e);
        }
    }

    private ConfigException notFindings(int line) {
        return new ConfigException(name + ":" + line
                + ": this is no finding; a baseline is what check --format json writes to standard output");
    }

    private static String textOf(Map<?, ?> fields, String key) {
        return fields.get(key) instanceof String text ? text : "";
    }
}
