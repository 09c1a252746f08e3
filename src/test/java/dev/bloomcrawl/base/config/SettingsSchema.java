package dev.bloomcrawl.base.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Makes the JSON Schema of a settings file. The keys and defaults are {@link SettingKey}'s, and the descriptions the manual's. */
final class SettingsSchema {
    private static final String VARIABLE = ".*\\$\\{\\w+\\}.*";
    private static final Map<String, Object> TEXT = Map.of("type", List.of("string", "number", "boolean", "null"));

    private SettingsSchema() {}

    static String json() throws IOException {
        String manual = Files.readString(Path.of("docs/configuration.md"));
        Map<String, Object> top = new LinkedHashMap<>();
        Map<String, Map<String, Object>> sections = new LinkedHashMap<>();
        // A key may also be written with its dot. As patterns these are checked, but an editor does not offer them.
        Map<String, Object> dotted = new LinkedHashMap<>();
        for (SettingKey key : SettingKey.values()) {
            Map<String, Object> schema = new TreeMap<>(valueOf(key));
            schema.put("description", descriptionOf(key, manual));
            if (key.initial instanceof String text && key != SettingKey.USER_AGENT) {
                schema.put(
                        "default",
                        text.matches("true|false|\\d+") ? JsonMapper.shared().readTree(text) : text);
            }
            if (key.section().isEmpty()) {
                top.put(key.path, schema);
            } else {
                sections.computeIfAbsent(key.section(), name -> new LinkedHashMap<>())
                        .put(key.leaf(), schema);
                dotted.put(
                        "^" + key.path.replace(".", "\\.") + "$",
                        reference("properties/" + key.section() + "/properties/" + key.leaf()));
            }
        }
        dotted.put("^(fetch\\.(headers|login)|output\\.extract)\\.", true);
        sections.forEach((name, keys) -> top.put(name, object(keys)));
        Map<String, Object> schema = new LinkedHashMap<>();
        schema.put("$schema", "http://json-schema.org/draft-07/schema#");
        schema.put("title", "bloomcrawl's settings");
        schema.putAll(object(top));
        schema.put("patternProperties", dotted);
        schema.put("definitions", definitions());
        return JsonMapper.shared()
                        .writerWithDefaultPrettyPrinter()
                        .writeValueAsString(schema)
                        .replace("\r", "") + "\n";
    }

    /** It has no default case, so a new setting must be given its kind here. */
    private static Map<String, Object> valueOf(SettingKey key) {
        return switch (key) {
            case ASSETS,
                    CHECK_EXTERNAL,
                    ALLOW_PRIVATE,
                    TRAPS,
                    UNSAFE_LINKS,
                    LEARN,
                    ROBOTS,
                    NOFOLLOW,
                    SITEMAPS,
                    SCROLL,
                    SCREENSHOTS,
                    LINKS,
                    AUDIT,
                    TEXT,
                    MARKDOWN,
                    MARKDOWN_LINKS,
                    METADATA,
                    DOCUMENTS,
                    WARC,
                    FILES,
                    CHECK_OUTWARD,
                    CHECK_CLEAN_URLS -> kind("flag");
            case THREADS,
                    MAX_PAGES,
                    MAX_DEPTH,
                    MAX_PAGES_PER_HOST,
                    PER_HOST,
                    PER_ADDRESS,
                    RETRIES,
                    TABS,
                    EXPECTED_URLS,
                    STRIPES,
                    MONITOR_PORT -> kind("count");
            case MAX_TIME, DELAY, TIMEOUT, OUTAGE_WAIT, RENDER_TIMEOUT, CHECKPOINT_INTERVAL -> kind("duration");
            case SEEDS, INCLUDE, EXCLUDE, IGNORE_PARAMS, FIRST, KEEP, CHECK_IGNORE, CHECK_SKIP -> kind("list");
            case SEEDS_FILE,
                    USER_AGENT,
                    PROXY,
                    CA_FILE,
                    COOKIES_FILE,
                    CLIENT_CERT,
                    CLIENT_KEY,
                    CLIENT_CERT_PASSWORD,
                    BROWSER,
                    WAIT_FOR,
                    CLICK,
                    OUTPUT_DIR,
                    CONTENT,
                    REMOVE,
                    CHECK_BASELINE,
                    CHECK_BASE_URL,
                    CHECK_MOVED_FROM -> kind("text");
            case MAX_BODY -> anyOf(spelled("[\\d.]+ ?[A-Za-z]+"));
            case FALSE_POSITIVE_RATE -> anyOf(Map.of("type", "number"), spelled("[\\d.eE+-]+ ?%?"));
            case SCOPE_MODE -> choice(Settings.ScopeMode.values());
            case RENDER_MODE -> choice(Settings.RenderMode.values());
            case DEDUP_MODE -> choice(Settings.DedupMode.values());
            case DEDUP_PAGES -> choice(Settings.PageDedup.values());
            case CHECK_FAIL_ON -> choice(Settings.Severity.values());
            case CHECK_FORMAT -> choice(Settings.CheckFormat.values());
            case HEADERS -> kind("names");
            case EXTRACT -> kind("fields");
            case AUTH ->
                anyOf(reference("definitions/auth"), sorted("type", "array", "items", reference("definitions/auth")));
            case LOGIN -> object(sorted("url", kind("text"), "fields", kind("names"), "signed_in", kind("text")));
        };
    }

    private static Map<String, Object> definitions() {
        Map<String, Object> text = reference("definitions/text");
        Map<String, Object> field = object(sorted(
                "selector",
                text,
                "attribute",
                text,
                "all",
                kind("flag"),
                "regex",
                text,
                "type",
                anyOf(Map.of("enum", List.of("text", "number")), spelled(anyCase("text|number"))),
                "fields",
                kind("fields")));
        return sorted(
                "text", TEXT,
                "flag", anyOf(Map.of("type", "boolean"), spelled(anyCase("true|false|yes|no|on|off"))),
                "count", anyOf(sorted("type", "integer", "minimum", 0), spelled("\\+?\\d[\\d,_' .]*([eE]\\+?\\d+)?")),
                "duration", anyOf(Map.of("const", 0), spelled("0|([\\d.]+ ?[A-Za-z]+ ?)+|[Pp][\\w.]+")),
                "list", anyOf(sorted("type", "array", "items", text), text),
                "names", sorted("type", List.of("object", "null"), "additionalProperties", text),
                "fields",
                        sorted(
                                "type",
                                List.of("object", "null"),
                                "additionalProperties",
                                anyOf(Map.of("type", "string"), field)),
                "auth",
                        object(sorted(
                                "origin",
                                text,
                                "basic",
                                anyOf(text, object(sorted("username", text, "password", text))),
                                "bearer",
                                text,
                                "headers",
                                kind("names"))));
    }

    private static String descriptionOf(SettingKey key, String manual) {
        Matcher row = Pattern.compile("(?m)^\\| `" + Pattern.quote(key.path) + "` \\|[^|]*\\| (.*) \\|$")
                .matcher(manual);
        if (!row.find()) {
            throw new IllegalStateException("docs/configuration.md has no row for " + key.path);
        }
        return row.group(1).replaceAll("\\[([^]]*)]\\([^)]*\\)", "$1").replace("`", "");
    }

    /** A tool that knows only YAML 1.1 reads a bare off as false. */
    private static Map<String, Object> choice(Enum<?>[] choices) {
        List<String> names = Stream.of(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        Map<String, Object> offered = Map.of("enum", names);
        Map<String, Object> otherwise = spelled(anyCase(String.join("|", names)));
        return names.contains("off") ? anyOf(offered, otherwise, Map.of("const", false)) : anyOf(offered, otherwise);
    }

    /** Any value may also be left empty, or come from the environment. */
    private static Map<String, Object> spelled(String pattern) {
        return sorted("type", List.of("string", "null"), "pattern", "^(" + pattern + "|" + VARIABLE + ")$");
    }

    private static String anyCase(String words) {
        return Pattern.compile("[a-z]")
                .matcher(words)
                .replaceAll(letter -> "[" + letter.group() + letter.group().toUpperCase(Locale.ROOT) + "]");
    }

    private static Map<String, Object> object(Map<String, Object> properties) {
        return sorted("type", List.of("object", "null"), "additionalProperties", false, "properties", properties);
    }

    /** In this draft a reference hides the keys beside it, such as a description. */
    private static Map<String, Object> kind(String name) {
        return Map.of("allOf", List.of(reference("definitions/" + name)));
    }

    private static Map<String, Object> reference(String path) {
        return Map.of("$ref", "#/" + path);
    }

    private static Map<String, Object> anyOf(Object... schemas) {
        return Map.of("anyOf", List.of(schemas));
    }

    /** Takes names and values in turn. The file must come out the same each time. */
    private static Map<String, Object> sorted(Object... pairs) {
        Map<String, Object> map = new TreeMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            map.put((String) pairs[i], pairs[i + 1]);
        }
        return map;
    }
}
