package dev.bloomcrawl.base.text;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;

/** Reads and writes JSON as plain maps, lists, strings, numbers and booleans. */
public final class Json {
    /** Stands for JSON's null, so that maps and lists never hold Java's. */
    private enum Null {
        VALUE;

        @Override
        public String toString() {
            return "null";
        }
    }

    /** A value that writes itself, such as bytes that come straight from a stream. */
    public interface Writable {
        void writeTo(JsonGenerator json);
    }

    private static final JsonFactory ASCII =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    /** Pages often have raw line breaks in their strings, and commas at the end. */
    private static final JsonFactory LENIENT = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(64).build())
            .build();

    private static final JsonFactory PLAIN = new JsonFactory();

    private Json() {}

    /** Returns an object that is safe to print anywhere, as it is all ASCII. */
    public static String object(Consumer<JsonGenerator> properties) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = ASCII.createGenerator(ObjectWriteContext.empty(), text)) {
            json.writeStartObject();
            properties.accept(json);
            json.writeEndObject();
        }
        return text.toString();
    }

    /** Returns a value on one line. */
    public static String text(Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = PLAIN.createGenerator(ObjectWriteContext.empty(), text)) {
            write(json, value);
        }
        return text.toString();
    }

    /** Returns null for text that is not JSON. */
    public static @Nullable Object parseLeniently(String text) {
        try (JsonParser json = LENIENT.createParser(ObjectReadContext.empty(), text)) {
            return json.nextToken() == null ? null : read(json);
        } catch (JacksonException | NumberFormatException malformed) {
            return null;
        }
    }

    /** Reads the value at the parser's current token. */
    public static Object read(JsonParser json) {
        return switch (json.currentToken()) {
            case START_OBJECT -> readObject(json);
            case START_ARRAY -> {
                List<Object> items = new ArrayList<>();
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    items.add(read(json));
                }
                yield items;
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> json.getDecimalValue();
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            case VALUE_NULL -> Null.VALUE;
            default -> json.getString();
        };
    }

    public static Map<String, Object> readObject(JsonParser json) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (String name; (name = json.nextName()) != null; ) {
            json.nextToken();
            members.put(name, read(json));
        }
        return members;
    }

    public static void write(JsonGenerator json, Object value) {
        if (value instanceof Writable writable) {
            writable.writeTo(json);
        } else if (value instanceof Map<?, ?> members) {
            json.writeStartObject();
            members.forEach((name, member) -> write(json.writeName(PlainText.forJson(name.toString())), member));
            json.writeEndObject();
        } else if (value instanceof Collection<?> items) {
            json.writeStartArray();
            items.forEach(item -> write(json, item));
            json.writeEndArray();
        } else if (value instanceof String text) {
            json.writeString(PlainText.forJson(text));
        } else {
            json.writeRawValue(value.toString());
        }
    }
}
