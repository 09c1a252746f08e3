package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.feature.audit.Finding.Break;
import dev.bloomcrawl.feature.audit.Finding.Place;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The findings of an audit. They wait on disk, sorted by rule, cause and page. For one thread. */
public final class Findings {
    private static final int PLACES_KEPT = 25;

    /**
     * The findings of one rule that have the same cause.
     *
     * @param first the first few
     */
    public record Group(List<Finding> first, long size) {
        public Finding example() {
            return first.get(0);
        }
    }

    private final TextTable table;
    private final Audit.Options options;
    private final Map<Rule, Long> counts = new EnumMap<>(Rule.class);
    private long ignored;

    Findings(ScratchTable table, Audit.Options options) {
        this.table = new TextTable(table, "finding");
        this.options = options;
    }

    /** Keeps a finding, unless the user has turned it off or it is there already. */
    void add(Finding found) {
        if (options.skipped().contains(found.rule())) {
            return;
        }
        Finding finding = options.names().shown(found);
        if (options.ignores(finding.link().isEmpty() ? finding.page().url() : finding.link())
                || options.ignores(found.link())) {
            ignored++;
            return;
        }
        String key =
                TextTable.join(finding.rule(), finding.cause(), finding.page().url(), finding.link());
        if (table.get(key) == null) {
            counts.merge(finding.rule(), 1L, Long::sum);
            Break broken = Objects.requireNonNullElse(finding.broken(), new Break(-1, "", ""));
            table.put(
                    key,
                    finding.page().url(),
                    finding.page().number(),
                    finding.link(),
                    finding.text(),
                    finding.line(),
                    finding.detail(),
                    broken.status(),
                    broken.problem(),
                    broken.endsAt());
        }
    }

    public long count(Rule rule) {
        return counts.getOrDefault(rule, 0L);
    }

    public long count(Predicate<Rule> rules) {
        return Stream.of(Rule.values()).filter(rules).mapToLong(this::count).sum();
    }

    /** Returns how many the user's patterns have left out. */
    public long ignored() {
        return ignored;
    }

    public void forEach(Consumer<Finding> visitor) {
        Stream.of(Rule.values()).forEach(rule -> forEach(rule, visitor));
    }

    public void forEach(Rule rule, Consumer<Finding> visitor) {
        table.forEach(
                TextTable.join(rule, ""),
                row -> visitor.accept(new Finding(
                        rule,
                        new Place(row.get(0), Integer.parseInt(row.get(1))),
                        row.get(2),
                        row.get(3),
                        Integer.parseInt(row.get(4)),
                        row.get(5),
                        row.get(6).equals("-1")
                                ? null
                                : new Break(Integer.parseInt(row.get(6)), row.get(7), row.get(8)))));
    }

    public void forEachGroup(Rule rule, Consumer<Group> visitor) {
        List<Finding> first = new ArrayList<>();
        long[] size = {0};
        Runnable end = () -> {
            if (!first.isEmpty()) {
                visitor.accept(new Group(List.copyOf(first), size[0]));
            }
            first.clear();
            size[0] = 0;
        };
        forEach(rule, finding -> {
            if (!first.isEmpty() && !first.get(0).cause().equals(finding.cause())) {
                end.run();
            }
            if (++size[0] <= PLACES_KEPT) {
                first.add(finding);
            }
        });
        end.run();
    }
}
