package dev.bloomcrawl.feature.selectors;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.pipeline.parse.FieldReader;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One way to get a field.
 *
 * @param cost how hard it is to read, and how likely to break. A class costs 1
 */
record Candidate(
        String selector,
        @Nullable String attribute,
        @Nullable String regex,
        double cost) {
    private static final Pattern LABEL = Pattern.compile(":(?:containsOwn|contains|matches)\\(([^)]+)\\)");

    Settings.Extract asField(String name, boolean all, List<Settings.Extract> fields) {
        return new Settings.Extract(
                name, selector, attribute, all, regex == null ? null : Pattern.compile(regex), false, fields);
    }

    FieldReader reader() {
        return new FieldReader(asField("", false, List.of()));
    }

    /** Returns whether it goes by a label on the page that is a field's name, as "Stock:" is for {@code stock}. */
    boolean isLabelled(String field) {
        Matcher label = LABEL.matcher(selector);
        return label.find() && label.group(1).replaceAll("\\P{L}", "").equalsIgnoreCase(field.replaceAll("\\P{L}", ""));
    }

    /** Returns it without its cost, which does not tell two apart. */
    String key() {
        return selector + "\n" + attribute + "\n" + regex;
    }
}
