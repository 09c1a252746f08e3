package dev.bloomcrawl.render;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;

/** A JSON object of the DevTools protocol. A member that is missing reads as empty, zero or false. */
record Message(Map<String, Object> members) {
    /** Bytes that are written as base64 straight from a stream. */
    record Binary(InputStream bytes) {}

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
            return (Message) read(parser);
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
        return members.get(name) instanceof Message inner ? inner : of();
    }

    <T> List<T> list(String name, Class<T> type) {
        return members.get(name) instanceof List<?> items
                ? items.stream().filter(type::isInstance).map(type::cast).toList()
                : List.of();
    }

    void writeTo(OutputStream out) {
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), out)) {
            write(json, this);
        }
    }

    private static Object read(JsonParser json) {
        if (json.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Object> members = new LinkedHashMap<>();
            for (String name; (name = json.nextName()) != null; ) {
                json.nextToken();
                members.put(name, read(json));
            }
            return new Message(members);
        }
        if (json.currentToken() == JsonToken.START_ARRAY) {
            List<Object> items = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(json));
            }
            return items;
        }
        if (json.currentToken().isNumeric()) {
            return json.getDoubleValue();
        }
        return json.currentToken().isBoolean() ? json.getBooleanValue() : json.getString();
    }

    private static void write(JsonGenerator json, Object value) {
        if (value instanceof Message object) {
            json.writeStartObject();
            object.members.forEach((name, member) -> write(json.writeName(name), member));
            json.writeEndObject();
        } else if (value instanceof List<?> items) {
            json.writeStartArray();
            items.forEach(item -> write(json, item));
            json.writeEndArray();
        } else if (value instanceof Binary binary) {
            json.writeBinary(binary.bytes(), -1);
        } else if (value instanceof String text) {
            json.writeString(text);
        } else {
            json.writeRawValue(value.toString());
        }
    }
}
