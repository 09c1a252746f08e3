package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.text.Json;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;

/** A JSON object of the DevTools protocol. A member that is missing reads as empty, zero or false. */
record Message(Map<String, Object> members) implements Json.Writable {
    /** Bytes that are written as base64 straight from a stream. */
    record Binary(InputStream bytes) implements Json.Writable {
        @Override
        public void writeTo(JsonGenerator json) {
            json.writeBinary(bytes, -1);
        }
    }

    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    /** Takes names and values in turn. A value is a string, number, boolean, list, message or {@link Binary}. */
    static Message of(Object... namesAndValues) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            members.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return new Message(members);
    }

    static Message parse(byte[] json) {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), json)) {
            parser.nextToken();
            return new Message(Json.readObject(parser));
        }
    }

    boolean has(String name) {
        return members.containsKey(name);
    }

    String text(String name) {
        return members.get(name) instanceof String text ? text : "";
    }

    long number(String name) {
        return members.get(name) instanceof Number number ? number.longValue() : 0;
    }

    boolean flag(String name) {
        return Boolean.TRUE.equals(members.get(name));
    }

    Message object(String name) {
        return wrap(members.get(name)) instanceof Message inner ? inner : of();
    }

    <T> List<T> list(String name, Class<T> type) {
        return members.get(name) instanceof List<?> items
                ? items.stream()
                        .map(Message::wrap)
                        .filter(type::isInstance)
                        .map(type::cast)
                        .toList()
                : List.of();
    }

    void writeTo(OutputStream out) {
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), out)) {
            writeTo(json);
        }
    }

    /** A text is sent exactly as it is, as it may be a password. */
    @Override
    public void writeTo(JsonGenerator json) {
        json.writeStartObject();
        members.forEach((name, member) -> {
            if (member instanceof String text) {
                json.writeStringProperty(name, text);
            } else {
                Json.write(json.writeName(name), member);
            }
        });
        json.writeEndObject();
    }

    @SuppressWarnings("unchecked") // The names in a JSON object are strings.
    private static @Nullable Object wrap(@Nullable Object value) {
        return value instanceof Map<?, ?> members ? new Message((Map<String, Object>) members) : value;
    }
}
