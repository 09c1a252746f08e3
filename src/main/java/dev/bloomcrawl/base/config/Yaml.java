package dev.bloomcrawl.base.config;

import dev.bloomcrawl.base.config.Value.Field;
import dev.bloomcrawl.base.config.Value.Place;
import dev.bloomcrawl.model.ConfigException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Turns YAML into values that know their line, and back. No message quotes the input, which may hold a secret. */
final class Yaml {
    /** YAML takes an unquoted id for a comment, so the selector would silently be empty or cut short. */
    private static final Pattern BARE_ID =
            Pattern.compile("(?m)^ *(?:[\\w.]+\\.)?(content|remove|wait_for|click|signed_in):"
                    + "(?: +#[\\w-]| +(?!null |~ )[^'\"#\\s][^#\\n]* #[\\w-]+ *$)");

    private static final Map<String, String> SELECTOR_SECTIONS = Map.of(
            "content",
            "output",
            "remove",
            "output",
            "wait_for",
            "render",
            "click",
            "render",
            "signed_in",
            "fetch.login");

    private static final int MAX_NESTING = 10;
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    private Yaml() {}

    static Value read(Path file) {
        String text = TextFiles.readAll(file);
        Matcher bareId = BARE_ID.matcher(text);
        if (bareId.find()) {
            throw new ConfigException(file + ":"
                    + text.substring(0, bareId.end()).lines().count() + ": " + SELECTOR_SECTIONS.get(bareId.group(1))
                    + "." + bareId.group(1) + ": put a selector that holds # in quotes");
        }
        return parse(file, text);
    }

    static Value parse(Path file, String text) {
        Path folder = Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file);
        return parse(
                text,
                mark -> new Place(
                        file + mark.map(at -> ":" + (at.getLine() + 1)).orElse(""), folder));
    }

    static Value parse(String text, Function<Optional<Mark>, Place> places) {
        Value result = new Value.Empty(places.apply(Optional.empty()));
        LoadSettings limits = LoadSettings.builder()
                .setCodePointLimit(TextFiles.MAX_CHARACTERS)
                .setBufferSize(text.length() + 1)
                .setMaxAliasesForCollections(10)
                .build();
        try {
            for (Node document : new Compose(limits).composeAllFromString(text)) {
                Value value = convert(document, places, 0);
                if (!(value instanceof Value.Empty)) {
                    if (!(result instanceof Value.Empty)) {
                        throw value.place().error("a second YAML document starts here; remove the --- before it");
                    }
                    result = value;
                }
            }
            return result;
        } catch (MarkedYamlEngineException e) {
            throw places.apply(e.getProblemMark()).error("not valid YAML: " + explain(e, text));
        } catch (YamlEngineException e) {
            throw places.apply(Optional.empty()).error("not valid YAML: " + e.getMessage());
        } catch (StackOverflowError e) {
            throw places.apply(Optional.empty()).error("not valid YAML: it is nested too deeply");
        }
    }

    private static String explain(MarkedYamlEngineException fault, String text) {
        String problem = String.valueOf(fault.getProblem());
        String line = lineAt(fault.getProblemMark(), text);
        if (line.matches(" *\t.*")) {
            return "indent with spaces, not tabs";
        }
        if (problem.contains("'`'")) {
            return "remove the ``` lines, which belong to the page that this was copied from";
        }
        if ((line + lineAt(fault.getContextMark(), text)).indexOf('\u00a0') >= 0) {
            return "this line or the one before has a no-break space, as text copied from a web page does; type plain spaces";
        }
        if (problem.contains("escape")) {
            return "a backslash in double quotes starts an escape; use 'single quotes'";
        }
        if (problem.contains("alias") || String.valueOf(fault.getContext()).contains("alias")) {
            return "put a value that starts with * in quotes";
        }
        if (line.contains("${")) {
            return problem + "; inside [ ] or { }, put ${NAME} in quotes";
        }
        return problem + "; check the indentation and the space after each colon, and quote values that hold : or [";
    }

    private static String lineAt(Optional<Mark> mark, String text) {
        return mark.flatMap(at -> text.lines().skip(at.getLine()).findFirst()).orElse("");
    }

    private static Value convert(Node node, Function<Optional<Mark>, Place> places, int nesting) {
        Place place = places.apply(node.getStartMark());
        if (nesting > MAX_NESTING) {
            throw place.error("this is nested more deeply than any setting");
        }
        if (node instanceof ScalarNode scalar) {
            return scalar.isPlain() && NULLS.contains(scalar.getValue())
                    ? new Value.Empty(place)
                    : new Value.Text(scalar.getValue(), place);
        }
        if (node instanceof SequenceNode sequence) {
            List<Value> items = new ArrayList<>();
            sequence.getValue().forEach(item -> items.add(convert(item, places, nesting + 1)));
            return new Value.Items(items, place);
        }
        Map<String, Field> fields = new LinkedHashMap<>();
        for (NodeTuple pair : ((MappingNode) node).getValue()) {
            Place keyPlace = places.apply(pair.getKeyNode().getStartMark());
            if (!(pair.getKeyNode() instanceof ScalarNode key)) {
                throw keyPlace.error("a key must be a plain name");
            }
            Field field = new Field(convert(pair.getValueNode(), places, nesting + 1), keyPlace);
            Field earlier = fields.put(key.getValue(), field);
            if (earlier != null) {
                throw keyPlace.error(key.getValue() + " is given twice; the first is at "
                        + earlier.place().name());
            }
        }
        return new Value.Fields(fields, place);
    }

    /** Writes a value on one line. */
    static String write(Value value) {
        if (value instanceof Value.Items list) {
            return list.items().stream().map(Yaml::write).collect(Collectors.joining(", ", "[", "]"));
        }
        if (value instanceof Value.Fields map) {
            return map.fields().entrySet().stream()
                    .map(field -> quote(field.getKey()) + ": "
                            + write(field.getValue().value()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return value instanceof Value.Text text ? quote(text.text()) : "null";
    }

    private static String quote(String text) {
        if (text.matches("[\\w/][\\w./-]*") && !NULLS.contains(text)) {
            return text;
        }
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().forEach(c -> {
            if (c < ' ' || c > '~') {
                quoted.append(c > 0xffff ? "\\U%08x".formatted(c) : "\\u%04x".formatted(c));
            } else {
                quoted.append(c == '"' || c == '\\' ? "\\" : "").append((char) c);
            }
        });
        return quoted.append('"').toString();
    }
}
