package dev.bloomcrawl.output.site;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a line of {@code pages.jsonl} has kept of a page's content. */
record Words(PageRecord line) {

    private static final Pattern LINK_TARGET = Pattern.compile("(?<!!\\[)]\\([^)\\s]*+\\)");
    private static final Pattern DIGIT = Pattern.compile("\\p{Nd}");

    String title() {
        return line.title();
    }

    /** Where a crawl keeps no text, the title and the body's length stand in for it. */
    boolean isSameAs(Words other) {
        Stream<Field> compared = text().isEmpty()
                ? Stream.of(Field.TITLE, Field.LENGTH)
                : Stream.of(Field.TEXT, Field.MARKDOWN, Field.FIELDS);
        return compared.allMatch(name -> Objects.equals(line.get(name), other.line.get(name)));
    }

    /** Returns a hash that is equal for equal words, or the empty string if there is no text. */
    String digest() {
        return text().isEmpty()
                ? ""
                : Fingerprint.of(title() + "\n" + line.fields() + "\n" + text()).hex();
    }

    /** Returns whether another page has other fields, or lacks a line of this one that has a figure, or over a tenth of its text. */
    boolean addsTo(Words other) {
        Set<String> theirs = other.lines().collect(Collectors.toSet());
        List<String> own = lines().filter(text -> !theirs.contains(text)).toList();
        return !line.fields().equals(other.line.fields())
                || own.stream().anyMatch(text -> DIGIT.matcher(text).find())
                || own.stream().mapToLong(String::length).sum() * 10
                        > lines().mapToLong(String::length).sum();
    }

    /** A link within a page leads to another URL in each of its aliases, so the targets do not count. */
    private Stream<String> lines() {
        return LINK_TARGET.matcher(text()).replaceAll("]").lines();
    }

    private String text() {
        return line.has(Field.MARKDOWN) ? line.markdown() : line.text();
    }
}
