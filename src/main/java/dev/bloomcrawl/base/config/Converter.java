package dev.bloomcrawl.base.config;

import dev.bloomcrawl.base.config.Value.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts one written value to its type. An error names the file and line, or the flag, that it came from. */
final class Converter {
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\$)?\\{(\\w+)}");

    private final Map<String, String> environment;

    Converter(Map<String, String> environment) {
        this.environment = environment;
    }

    /** An error quotes the value only if it is {@code harmless} and none of it came from the environment. */
    <T> T convert(String name, Value value, boolean harmless, Function<String, T> type) {
        if (!(value instanceof Value.Text written)) {
            throw value.place()
                    .error(name + ": expected a single value; quote one that holds \": \" or starts with [ or {");
        }
        String text = written.text();
        try {
            if (text.indexOf('\ufffd') >= 0) {
                throw new IllegalArgumentException("it " + TextFiles.NOT_UTF_8);
            }
            if (text.matches("[\u201c\u201d\u2018\u2019].*") && !name.equals(SettingKey.SEEDS.path)) {
                throw new IllegalArgumentException("it has curly quotes; type straight ones");
            }
            return type.apply(expand(text).replaceAll("^[\\h\\v]+|(?<![\\h\\v])[\\h\\v]+$", ""));
        } catch (IllegalArgumentException e) {
            String shown = harmless && text.length() <= 80 ? " \"" + text + "\"" : "";
            throw value.place().error(name + shown + ": " + e.getMessage());
        }
    }

    /** The same for a secret whose spaces count, such as a password. */
    String convertExactly(String name, Value value, UnaryOperator<String> check) {
        String trimmed = convert(name, value, false, check);
        return value instanceof Value.Text written ? expand(written.text()) : trimmed;
    }

    private String expand(String text) {
        return VARIABLE.matcher(text).replaceAll(variable -> {
            String found =
                    variable.group(1) != null ? variable.group().substring(1) : environment.get(variable.group(2));
            if (found == null) {
                throw new IllegalArgumentException("the environment variable " + variable.group(2) + " is not set");
            }
            return Matcher.quoteReplacement(found);
        });
    }

    /** Returns the items of a list. A single value is a list of one. */
    static List<Value> itemsOf(Value value) {
        return (value instanceof Value.Items list ? list.items() : List.of(value))
                .stream().filter(item -> !(item instanceof Value.Empty)).toList();
    }

    /** Returns the entries of a mapping, which may be left empty. */
    static Map<String, Field> entriesOf(String name, Value value, String example) {
        if (value instanceof Value.Empty) {
            return Map.of();
        }
        if (value instanceof Value.Fields mapping) {
            return mapping.fields();
        }
        throw value.place().error(name + ": expected names and values, as in " + example);
    }

    /** Returns the values of a mapping that has only the given keys. Those left empty are left out. */
    static Map<String, Value> fieldsOf(String name, Value value, String example, String... keys) {
        Map<String, Value> fields = new HashMap<>();
        entriesOf(name, value, example).forEach((key, field) -> {
            if (!List.of(keys).contains(key)) {
                // The key is not quoted: without the space after its colon, it holds the value too.
                throw field.place()
                        .error(name + ": unknown key; the keys are " + String.join(", ", keys) + ", as in " + example);
            }
            if (!(field.value() instanceof Value.Empty)) {
                fields.put(key, field.value());
            }
        });
        return fields;
    }

    static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("expected true or false");
        };
    }
}
