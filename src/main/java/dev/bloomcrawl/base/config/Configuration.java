package dev.bloomcrawl.base.config;

import dev.bloomcrawl.base.config.Value.Field;
import dev.bloomcrawl.base.config.Value.Place;
import dev.bloomcrawl.base.url.Canonicalizer;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.model.ConfigException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Settings as they were written, in layers: each file or flag overrides what came before. Not thread-safe. */
public final class Configuration {
    private static final Logger LOG = LoggerFactory.getLogger(Configuration.class);

    private final Map<SettingKey, Value> values = new EnumMap<>(SettingKey.class);
    private final Map<SettingKey, Value> admitted = new EnumMap<>(SettingKey.class);
    private final Map<String, String> environment;

    /** Starts from the defaults. {@code ${NAME}} is looked up in the given environment. */
    public Configuration(Map<String, String> environment) {
        this.environment = environment;
        for (SettingKey key : SettingKey.values()) {
            values.put(key, Value.of(key.initial));
        }
    }

    /** Returns how a crawl with the default settings compares URLs. */
    public static Canonicalizer defaultComparison() {
        return new Canonicalizer(new Configuration(Map.of()).settings().scope().ignoreParams());
    }

    public Configuration read(Path file) {
        Value document = Yaml.read(file);
        if (document instanceof Value.Fields top) {
            Set<SettingKey> given = EnumSet.noneOf(SettingKey.class);
            warnOfDroppedPatterns(
                    file.toString(), () -> top.fields().forEach((name, field) -> assign(name, field, given)));
        } else if (!(document instanceof Value.Empty)) {
            throw document.place().error("expected settings such as \"threads: 8\"; a list of seeds goes with -s");
        }
        return this;
    }

    /** Applies {@code KEY=VALUE}: a dotted key and a YAML value. */
    public Configuration set(String assignment) {
        int equals = assignment.indexOf('=');
        if (equals < 1) {
            throw new ConfigException("--set takes KEY=VALUE, as in --set politeness.delay=1s");
        }
        return set(assignment.substring(0, equals).strip(), assignment.substring(equals + 1), "--set");
    }

    /** Applies a YAML value, and names {@code source} in any error. */
    public Configuration set(String path, String yaml, String source) {
        Place place = new Place(source, Path.of(""));
        SettingKey key = SettingKey.find(path);
        boolean structured = key == null
                ? SettingKey.mappingOf(path) != SettingKey.HEADERS
                        && (SettingKey.mappingOf(path) == null || yaml.matches("(?s)\\s*\\{.*"))
                : key.isCollection();
        // Text typed at a shell should not need YAML's quotes as well.
        boolean literal =
                structured ? !yaml.matches("(?s)\\s*([\\[{\"'].*|null|~)?") : !yaml.matches("([\"']).*\\1|null|~|");
        Value value = literal ? new Value.Text(yaml, place) : Yaml.parse(yaml, mark -> place);
        warnOfDroppedPatterns(source, () -> assign(path, new Field(value, place), EnumSet.noneOf(SettingKey.class)));
        return this;
    }

    /** Sets a value that is no YAML and has no variable in it, such as a path from the command line. */
    public Configuration setText(String path, String text, String source) {
        values.put(Objects.requireNonNull(SettingKey.find(path)), literal(text, new Place(source, Path.of(""))));
        return this;
    }

    /** Sets entries of {@code fetch.headers}, each written {@code Name: value}. No error quotes one, as it may be a secret. */
    public Configuration headers(List<String> lines, String source) {
        Place place = new Place(source, Path.of(""));
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line : lines) {
            String[] parts = line.split(":", 2);
            // Without quotes, the shell leaves only the name here, and the value would be taken for a seed.
            if (parts.length < 2 || parts[1].isBlank() || parts[1].startsWith("//")) {
                throw place.error("expected a name and a value in quotes, as in 'Accept-Language: en'");
            }
            String name = parts[0].strip();
            String separator = name.equalsIgnoreCase("Cookie") ? "; " : ", ";
            headers.merge(name, parts[1].strip(), (earlier, later) -> earlier + separator + later);
        }
        headers.forEach((name, text) -> {
            Value value = new Value.Text(text, place);
            if (name.equalsIgnoreCase("User-Agent")) {
                // So that robots.txt is read for the name that the site sees.
                values.put(SettingKey.USER_AGENT, value);
            } else {
                setEntry(SettingKey.HEADERS, name, new Field(value, place));
            }
        });
        return this;
    }

    /** Adds an item to a list, such as {@code scope.exclude}, unless it is there already. */
    public Configuration add(String path, String item, String source) {
        SettingKey key = Objects.requireNonNull(SettingKey.find(path));
        Place place = new Place(source, Path.of(""));
        List<Value> items = new ArrayList<>(Converter.itemsOf(Objects.requireNonNull(values.get(key))));
        Value added = literal(item, place);
        if (items.stream().map(Yaml::write).noneMatch(Yaml.write(added)::equals)) {
            items.add(added);
        }
        values.put(key, new Value.Items(items, place));
        return this;
    }

    private void warnOfDroppedPatterns(String source, Runnable change) {
        Map<SettingKey, Value> before = new EnumMap<>(values);
        change.run();
        for (SettingKey key : List.of(SettingKey.INCLUDE, SettingKey.EXCLUDE)) {
            List<String> dropped = new ArrayList<>(patternsOf(before, key));
            dropped.removeAll(patternsOf(values, key));
            if (!dropped.isEmpty()) {
                LOG.warn(
                        "{} replaces the whole list, so {} no longer has {}; --{} adds to it instead",
                        source,
                        key.path,
                        String.join(" or ", dropped),
                        key.leaf());
            }
        }
    }

    private static List<String> patternsOf(Map<SettingKey, Value> values, SettingKey key) {
        return Converter.itemsOf(Objects.requireNonNull(values.get(key))).stream()
                .map(Yaml::write)
                .toList();
    }

    public Configuration outputDir(Path directory) {
        values.put(SettingKey.OUTPUT_DIR, literal(directory.toString(), new Place("-o", Path.of(""))));
        return this;
    }

    /** Replaces the seeds that were configured. The list may be empty, and the file null. */
    public Configuration seeds(List<String> urls, @Nullable Path file) {
        return seeds(urls, file, "command line");
    }

    /** The same, naming {@code source} in any error. */
    public Configuration seeds(List<String> urls, @Nullable Path file, String source) {
        Place place = new Place(source, Path.of(""));
        values.put(
                SettingKey.SEEDS,
                new Value.Items(urls.stream().map(url -> literal(url, place)).toList(), place));
        values.put(SettingKey.SEEDS_FILE, file == null ? new Value.Empty(place) : literal(file.toString(), place));
        return this;
    }

    /** Returns the URL that a seed stands for, and names {@code source} if there is none. */
    public static WebUrl seed(String text, String source) {
        return WebUrl.restore(new Converter(Map.of())
                .convert(
                        SettingKey.SEEDS.path,
                        literal(text, new Place(source, Path.of(""))),
                        false,
                        SeedLines::checked));
    }

    /** Says that the seeds given so far are in the crawl. They are still saved, but not read again. */
    public Configuration seedsAreAdmitted() {
        for (SettingKey key : List.of(SettingKey.SEEDS, SettingKey.SEEDS_FILE)) {
            admitted.put(key, values.put(key, Value.of(null)));
        }
        return this;
    }

    /** Forgets how requests are made, so that a crawl can be read without its secrets. */
    public Configuration withoutRequests() {
        SettingKey.inSection("fetch").forEach(key -> values.put(key, Value.of(key.initial)));
        return this;
    }

    /** Returns the same, without the settings of requests that each machine fills in from its own environment or disk. */
    public Configuration withoutLocalRequests() {
        Configuration rest = new Configuration(environment);
        values.forEach((key, value) -> {
            if (!key.section().equals("fetch")
                    || !(key.isPath() || Yaml.write(value).contains("${"))) {
                rest.values.put(key, value);
            }
        });
        return rest;
    }

    /** Returns the names of the settings that hold a secret outright, and so cannot be saved. */
    public List<String> unsavable() {
        return values.entrySet().stream()
                .filter(entry -> !Yaml.write(Secrets.withheld(entry.getKey(), entry.getValue()))
                        .equals(Yaml.write(entry.getValue())))
                .map(entry -> entry.getKey().path)
                .toList();
    }

    /** Checks every value. */
    public Settings settings() {
        return new SettingsReader(values, environment).read();
    }

    /** Returns the output directory without checking anything else. */
    public Path directory() {
        return new SettingsReader(values, environment).outputDir();
    }

    /** Returns a file that gives the same settings from any folder, but for the secrets that were given outright. */
    public String toYaml() {
        StringBuilder yaml =
                new StringBuilder("# The settings in force. Change them with: bloomcrawl resume DIR --set KEY=VALUE\n");
        String section = "";
        for (SettingKey key : SettingKey.values()) {
            if (!key.section().equals(section)) {
                section = key.section();
                yaml.append(section).append(":\n");
            }
            yaml.append(section.isEmpty() ? "" : "  ").append(key.leaf()).append(": ");
            Value value = Objects.requireNonNull(values.get(key));
            yaml.append(Yaml.write(
                            saved(key, value instanceof Value.Empty ? admitted.getOrDefault(key, value) : value)))
                    .append('\n');
        }
        return yaml.toString();
    }

    /** Returns the settings that decide which pages are the crawl's own, as lines for {@link #set(String)}. */
    public String scopeAssignments() {
        return Stream.concat(SettingKey.inSection("scope").stream(), Stream.of(SettingKey.MAX_DEPTH))
                .map(key -> key.path + "=" + Yaml.write(Objects.requireNonNull(values.get(key))))
                .collect(Collectors.joining("\n"));
    }

    private static Value saved(SettingKey key, Value value) {
        if (key.isPath() && value instanceof Value.Text path && !path.text().matches("(\\$\\{|~).*")) {
            return new Value.Text(
                    path.place().folder().resolve(path.text()).toAbsolutePath().toString(), path.place());
        }
        return Secrets.withheld(key, value);
    }

    private void assign(String path, Field field, Set<SettingKey> given) {
        SettingKey key = SettingKey.find(path);
        SettingKey mapping = SettingKey.mappingOf(path);
        Value value = field.value();
        List<SettingKey> section = path.isEmpty() ? List.of() : SettingKey.inSection(path);
        if (key != null) {
            if (!given.add(key)) {
                throw field.place().error(path + " is given twice");
            }
            // With nothing after the colon, a list is emptied and anything else is back at its default.
            values.put(key, value instanceof Value.Empty && !key.isCollection() ? Value.of(key.initial) : value);
        } else if (mapping != null) {
            setEntry(mapping, path.substring(mapping.path.length() + 1), field);
        } else if (section.isEmpty()) {
            throw field.place().error(unknown(path));
        } else if (value instanceof Value.Fields inside) {
            inside.fields().forEach((name, inner) -> assign(path + "." + name, inner, given));
        } else if (!(value instanceof Value.Empty)) {
            throw field.place()
                    .error(path + " is a section; put lines such as \""
                            + section.get(0).leaf()
                            + ": ...\" under it, with a space after the colon. Its keys are "
                            + section.stream().map(SettingKey::leaf).collect(Collectors.joining(", ")));
        }
    }

    private static String unknown(String path) {
        if (path.indexOf('\u00a0') >= 0) {
            return "this line has a no-break space, as text copied from a web page does; type plain spaces";
        }
        String shown = path.length() > 60 ? path.substring(0, 60) + "..." : path;
        return "unknown key " + shown
                + SettingNames.keyFor(path)
                        .map(key -> "; did you mean " + key + "?")
                        .orElse("; config/crawler.yml lists the keys");
    }

    private void setEntry(SettingKey mapping, String name, Field field) {
        Value earlier = values.get(mapping);
        if (mapping == SettingKey.LOGIN && name.startsWith("fields.")) {
            Field form = earlier instanceof Value.Fields login ? login.fields().get("fields") : null;
            setEntry(
                    mapping,
                    "fields",
                    new Field(
                            withEntry(
                                    form == null ? null : form.value(),
                                    name.substring("fields.".length()),
                                    field,
                                    false),
                            field.place()));
        } else {
            values.put(mapping, withEntry(earlier, name, field, mapping == SettingKey.HEADERS));
        }
    }

    private static Value withEntry(@Nullable Value mapping, String name, Field field, boolean anyCase) {
        Map<String, Field> entries =
                new LinkedHashMap<>(mapping instanceof Value.Fields earlier ? earlier.fields() : Map.of());
        entries.keySet().removeIf(anyCase ? name::equalsIgnoreCase : name::equals);
        entries.put(name, field);
        return new Value.Fields(entries, field.place());
    }

    /** The shell has had its turn at this text, so nothing in it is a variable. */
    private static Value literal(String text, Place place) {
        return new Value.Text(text.replace("${", "$${"), place);
    }
}
