package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.base.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The JSON-LD of one page. A script that is not JSON is left out. */
final class JsonLd {
    /** A comment's or a review's author is not the page's. */
    private static final Set<String> NOT_THE_PAGE = Set.of(
            "Comment", "Review", "Organization", "Person", "ImageObject", "VideoObject", "WebSite", "BreadcrumbList");

    /** Each as plain maps, lists and values. */
    final List<Object> documents = new ArrayList<>();

    private final List<Map<?, ?>> things = new ArrayList<>();

    void add(String script) {
        Object parsed = Json.parseLeniently(script);
        for (Object document : parsed instanceof Map || parsed instanceof List ? listOf(parsed) : List.of()) {
            documents.add(document);
            collect(document);
        }
    }

    Stream<String> texts(String property) {
        return valuesOf(property).filter(String.class::isInstance).map(Object::toString);
    }

    /** Returns for each thing the names of the people or organisations in a property, joined by commas. */
    Stream<String> names(String property) {
        return valuesOf(property)
                .map(value -> listOf(value).stream()
                        .map(one -> textOf(one, "name"))
                        .filter(name -> !name.isBlank())
                        .distinct()
                        .collect(Collectors.joining(", ")));
    }

    Stream<String> urls(String property) {
        return valuesOf(property).flatMap(value -> listOf(value).stream()).map(one -> textOf(one, "url"));
    }

    private void collect(Object value) {
        if (value instanceof Map<?, ?> thing) {
            things.add(thing);
            Stream.of("@graph", "mainEntity")
                    .map(thing::get)
                    .filter(Objects::nonNull)
                    .forEach(inner -> listOf(inner).forEach(this::collect));
        }
    }

    private Stream<Object> valuesOf(String property) {
        return things.stream()
                .filter(thing -> !NOT_THE_PAGE.contains(String.valueOf(thing.get("@type"))))
                .<Object>map(thing -> thing.get(property))
                .filter(Objects::nonNull);
    }

    /** A thing may be given in place, or by the {@code @id} of another. */
    private String textOf(Object value, String property) {
        if (!(value instanceof Map<?, ?> thing)) {
            return value instanceof String text ? text : "";
        }
        Object id = thing.get("@id");
        return Stream.concat(
                        Stream.of(thing), things.stream().filter(other -> id != null && id.equals(other.get("@id"))))
                .map(each -> each.get(property))
                .filter(String.class::isInstance)
                .map(String::valueOf)
                .findFirst()
                .orElse("");
    }

    private static List<?> listOf(Object value) {
        return value instanceof List<?> list ? list : List.of(value);
    }
}
