package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.FieldTally;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.pipeline.Visit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts how each field of {@code output.extract} fares, so that a selector which stops matching is named. Thread-safe. */
final class FieldWatch {
    /** The names down to each field, as in items, price. */
    private final List<List<String>> paths = new ArrayList<>();

    /** By path. It changes only under the commit log's lock. */
    private final Map<String, FieldTally> tallies = new HashMap<>();

    FieldWatch(List<Settings.Extract> fields, Store store, CommitLog log) {
        addPaths(List.of(), fields);
        paths.forEach(path -> tallies.put(String.join(".", path), FieldTally.NONE));
        store.forEachMetadata(Topic.FIELD, (name, saved) -> {
            if (tallies.replace(name, FieldTally.parse(saved)) == null && !saved.isEmpty()) {
                log.put(Topic.FIELD.of(name), "");
            }
        });
    }

    /** Takes a page's fields, and by path the texts that gave no number. */
    void count(Visit visit, Map<String, Object> fields, Map<String, List<String>> unread) {
        Map<String, Object> earlier = visit.earlierPage().fields();
        for (List<String> path : paths) {
            String name = String.join(".", path);
            boolean has = hasValue(fields, path);
            boolean had = hasValue(earlier, path);
            List<String> texts = unread.getOrDefault(name, List.of());
            if (!texts.isEmpty() || (had && !has)) {
                visit.addGap(texts.isEmpty() ? Gap.LOST_FIELD : Gap.UNREAD_NUMBER);
            }
            visit.onCommit(commit -> {
                FieldTally tally = tallies.getOrDefault(name, FieldTally.NONE)
                        .with(visit.policy.pass, has, had, texts.size(), texts.isEmpty() ? "" : texts.get(0));
                tallies.put(name, tally);
                commit.put(Topic.FIELD.of(name), tally.save());
            });
        }
    }

    private void addPaths(List<String> above, List<Settings.Extract> fields) {
        for (Settings.Extract field : fields) {
            List<String> path = new ArrayList<>(above);
            path.add(field.name());
            paths.add(path);
            addPaths(path, field.fields());
        }
    }

    private static boolean hasValue(@Nullable Object value, List<String> path) {
        if (value instanceof List<?> items) {
            return items.stream().anyMatch(item -> hasValue(item, path));
        }
        if (path.isEmpty()) {
            return value != null && !value.equals("");
        }
        return value instanceof Map<?, ?> row && hasValue(row.get(path.get(0)), path.subList(1, path.size()));
    }
}
