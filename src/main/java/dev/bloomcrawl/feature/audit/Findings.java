package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.text.Figures;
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
import org.jspecify.annotations.Nullable;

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
    private final TextTable baseline;
    private final long inBaseline;
    private long ignored;
    private long known;

    /** Takes the origin of the site, or null for a folder or a list. */
    Findings(ScratchTable table, Audit.Options options, @Nullable String origin) {
        this.table = new TextTable(table, "finding");
        this.baseline = new TextTable(table, "baseline");
        this.options = options;
        this.inBaseline = options.baseline() == null
                ? 0
                : options.baseline()
                        .load(baseline, origin, old -> !options.skipped().contains(old.rule()) && !isIgnored(old));
    }

    /** Keeps a finding, unless the user has turned it off or it is known or there already. */
    void add(Finding found) {
        if (options.skipped().contains(found.rule())) {
            return;
        }
        Finding finding = options.names().shown(found);
        if (isIgnored(finding) || options.ignores(found.link())) {
            ignored++;
            return;
        }
        if (inBaseline > 0 && isKnown(finding)) {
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

    /** Returns the counts in words. The terminal and the report both use these. */
    public String counts() {
        String kind = options.baseline() == null ? "" : "new ";
        return Figures.count(count(Rule::isError), kind + "error") + " and "
                + Figures.count(count(rule -> !rule.isError()), kind + "warning");
    }

    /** Returns what those leave out, as clauses that each start with a semicolon. */
    public String leftOut() {
        // What could not be checked may not be mended.
        String gone = count(Rule.INCOMPLETE) == 0 ? " mended" : " not seen";
        return (options.baseline() == null
                        ? ""
                        : "; " + Figures.count(known) + " known and " + Figures.count(inBaseline - known) + gone
                                + " since the baseline")
                + (ignored == 0 ? "" : "; " + Figures.count(ignored) + " ignored");
    }

    private boolean isIgnored(Finding finding) {
        return options.ignores(finding.link().isEmpty() ? finding.page().url() : finding.link());
    }

    /** Each row of the baseline says whether it has been met. */
    private boolean isKnown(Finding finding) {
        String key = Baseline.keyOf(finding);
        List<String> row = baseline.get(key);
        if (row != null && row.get(0).isEmpty()) {
            baseline.put(key, "met");
            known++;
        }
        return row != null;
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
