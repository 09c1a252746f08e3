package dev.bloomcrawl.feature.selectors;

import dev.bloomcrawl.base.config.Examples;
import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.feature.selectors.FieldExamples.Example;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.export.SavedPages;
import dev.bloomcrawl.output.site.SiteEntry;
import dev.bloomcrawl.pipeline.parse.FieldReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Learns {@code output.extract} from examples, and from all the saved pages that have their layout. */
public final class Lesson {
    private static final String ROWS = "items";

    /** More pages of one layout change no choice, so beyond this they are only counted. */
    private static final int MOST_TRIALS = 2000;

    /** A page is of an example's layout if they share this much of the names of their elements. */
    private static final double SAME_LAYOUT = 0.5;

    private final SavedPages saved;
    private final List<Set<String>> layouts = new ArrayList<>();
    private final Map<String, Trial> single = new LinkedHashMap<>();
    private final Map<String, Trial> lists = new LinkedHashMap<>();
    private final List<Settings.Extract> fields = new ArrayList<>();
    private final List<String> report = new ArrayList<>();
    private @Nullable Rows rows;

    private Lesson(SavedPages saved) {
        this.saved = saved;
    }

    /** Throws a {@link ConfigException} for an example that cannot be met. */
    public static Lesson learn(SavedPages saved, List<Examples.Page> examples) throws IOException {
        Lesson lesson = new Lesson(saved);
        lesson.propose(examples);
        lesson.choose();
        lesson.count();
        return lesson;
    }

    /** Returns a file of settings. */
    public String yaml() {
        return "output:\n  extract:\n" + yamlOf(fields, "    ");
    }

    /** Returns a line for each field, on how many pages it matches. */
    public List<String> report() {
        return report;
    }

    private void propose(List<Examples.Page> pages) throws IOException {
        Map<String, List<Example>> byField = new LinkedHashMap<>();
        Map<String, List<Example>> listed = new LinkedHashMap<>();
        for (Examples.Page given : pages) {
            SiteEntry entry = saved.site.pageAt(given.url().toString());
            SavedPage page = entry == null ? null : SavedPage.read(saved, entry.record());
            if (page == null) {
                throw new ConfigException(given.place() + ": " + given.url()
                        + " is not a saved HTML page of this crawl; the why command tells what became of it");
            }
            layouts.add(page.layout());
            given.fields().forEach((name, field) -> {
                field.values().forEach(value -> requireOn(page, name, value, field.place()));
                List<Example> examples = byField.computeIfAbsent(name, absent -> new ArrayList<>());
                examples.add(new Example(page, page.document(), field.values()));
                if (field.isList()) {
                    listed.put(name, examples);
                }
            });
        }
        rows = listed.size() > 1 ? Rows.find(listed) : null;
        byField.forEach((name, examples) -> {
            if (rows != null && listed.containsKey(name)) {
                return;
            }
            Trial trial = new Trial(name, new FieldExamples(examples, listed.containsKey(name)), true);
            if (!trial.hasCandidates()) {
                throw new ConfigException(name + ": no selector gives its value on any of "
                        + examples.stream().map(example -> example.page().url()).collect(Collectors.joining(", "))
                        + "; copy a whole heading, cell or line");
            }
            (listed.containsKey(name) ? lists : single).put(name, trial);
        });
    }

    private static void requireOn(SavedPage page, String name, String value, String place) {
        if (Occurrence.in(page.document(), value, page).isEmpty()) {
            throw new ConfigException(place + ": " + name + ": \"" + value + "\" is not on " + page.url()
                    + "; the nearest text is \"" + Occurrence.nearest(page, value) + "\""
                    + (page.html().looksLikeShell() ? ". Scripts build that page, so recrawl with --render" : ""));
        }
    }

    private void choose() throws IOException {
        Rows list = rows;
        int[] tried = {0};
        forEachPage(MOST_TRIALS, (page, hasTheLayout) -> {
            if (!hasTheLayout) {
                return;
            }
            Stream.concat(single.values().stream(), lists.values().stream())
                    .forEach(trial -> trial.tryOn(page, page.document()));
            for (Element row :
                    list == null ? List.<Element>of() : page.document().select(list.selector())) {
                if (list != null && tried[0]++ < 5 * MOST_TRIALS) {
                    list.trials().values().forEach(trial -> trial.tryOn(page, row));
                }
            }
        });
        single.forEach((name, trial) -> add(name, trial, false));
        lists.forEach((name, trial) -> add(name, trial, true));
        if (list != null) {
            List<Settings.Extract> inner = new ArrayList<>();
            list.trials().forEach((name, trial) -> inner.add(trial.best().asField(name, false, List.of())));
            fields.add(new Candidate(list.selector(), null, null, 0)
                    .asField(single.containsKey(ROWS) ? "rows" : ROWS, false, inner));
        }
    }

    private void add(String name, Trial trial, boolean all) {
        Candidate best = trial.best();
        fields.add(best.asField(name, all, List.of()));
        Stream.of(trial.doubt()).filter(doubt -> !doubt.isEmpty()).forEach(doubt -> report.add(name + ": " + doubt));
        trial.examples
                .missedBy(best)
                .forEach(missed -> report.add(name
                        + ": no one selector gives all its examples, and this one misses that of "
                        + missed.page().url() + "; copy the same part of each page, or give pages of one layout"));
    }

    private void count() throws IOException {
        List<FieldReader> readers = fields.stream().map(FieldReader::new).toList();
        // By whether they have the layout: the pages, and then for each field those on which it matches.
        long[][] pages = new long[2][1 + fields.size()];
        Map<String, Long> inRows = new LinkedHashMap<>();
        forEachPage(Integer.MAX_VALUE, (page, hasTheLayout) -> {
            long[] counts = pages[hasTheLayout ? 1 : 0];
            counts[0]++;
            for (int i = 0; i < readers.size(); i++) {
                List<Object> values = page.valuesOf(
                        readers.get(i), page.document(), fields.get(i).fields().isEmpty() ? 1 : Integer.MAX_VALUE);
                counts[i + 1] += values.isEmpty() ? 0 : 1;
                for (Object value : values) {
                    if (value instanceof Map<?, ?> row) {
                        Stream.concat(Stream.of(""), row.keySet().stream())
                                .forEach(name -> inRows.merge(name.toString(), 1L, Long::sum));
                    }
                }
            }
        });
        for (int i = 0; i < fields.size(); i++) {
            report.add(fields.get(i).name() + ": matches " + Figures.count(pages[1][i + 1]) + " of the "
                    + Figures.count(pages[1][0], "saved page") + " like the examples"
                    + (pages[0][0] == 0
                            ? ""
                            : ", and " + Figures.count(pages[0][i + 1]) + " of "
                                    + Figures.count(pages[0][0], "other")));
            fields.get(i)
                    .fields()
                    .forEach(field -> report.add(
                            "  " + field.name() + ": is in " + Figures.count(inRows.getOrDefault(field.name(), 0L))
                                    + " of " + Figures.count(inRows.getOrDefault("", 0L), "row")));
        }
    }

    /** Visits the saved pages, until so many have had the layout. */
    private void forEachPage(int most, BiConsumer<SavedPage, Boolean> visitor) throws IOException {
        int alike = 0;
        try (Stream<SiteEntry> entries = saved.site.entries()) {
            for (SiteEntry entry : (Iterable<SiteEntry>) entries::iterator) {
                SavedPage page =
                        entry.omissions().fromArchives() == null ? SavedPage.read(saved, entry.record()) : null;
                if (page != null) {
                    Set<String> layout = page.layout();
                    boolean hasTheLayout = layouts.stream().anyMatch(known -> likeness(known, layout) >= SAME_LAYOUT);
                    visitor.accept(page, hasTheLayout);
                    if (hasTheLayout && ++alike == most) {
                        return;
                    }
                }
            }
        }
    }

    private static double likeness(Set<String> one, Set<String> other) {
        long shared = one.stream().filter(other::contains).count();
        return (double) shared / (one.size() + other.size() - shared);
    }

    private static String yamlOf(List<Settings.Extract> fields, String indent) {
        StringBuilder yaml = new StringBuilder();
        for (Settings.Extract field : fields) {
            List<String> keys = new ArrayList<>();
            if (!field.selector().isEmpty()) {
                keys.add("selector: " + quoted(field.selector()));
            }
            Stream.ofNullable(field.attribute()).forEach(attribute -> keys.add("attribute: " + quoted(attribute)));
            Stream.ofNullable(field.regex()).forEach(regex -> keys.add("regex: " + quoted(regex.pattern())));
            if (field.all() || keys.isEmpty()) {
                keys.add(field.all() ? "all: true" : "type: text");
            }
            yaml.append(indent).append(quoted(field.name())).append(':');
            if (!field.fields().isEmpty()) {
                yaml.append('\n')
                        .append(indent)
                        .append("  ")
                        .append(keys.get(0))
                        .append('\n');
                yaml.append(indent).append("  fields:\n").append(yamlOf(field.fields(), indent + "    "));
            } else {
                yaml.append(
                                keys.size() == 1 && !field.selector().isEmpty()
                                        ? " " + quoted(field.selector())
                                        : " {" + String.join(", ", keys) + "}")
                        .append('\n');
            }
        }
        return yaml.toString();
    }

    /** A dollar and a brace would name a variable of the environment. */
    private static String quoted(String text) {
        String literal = text.replace("${", "$${");
        if (literal.matches("(?!(?i:null)$)[a-zA-Z.][\\w.-]*")) {
            return literal;
        }
        return literal.matches("\\P{C}*") ? "'" + literal.replace("'", "''") + "'" : Json.text(literal);
    }
}
