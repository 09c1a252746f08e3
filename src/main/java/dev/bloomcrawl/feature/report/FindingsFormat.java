package dev.bloomcrawl.feature.report;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.base.url.ReadableUrls;
import dev.bloomcrawl.feature.audit.Finding;
import dev.bloomcrawl.feature.audit.Findings;
import dev.bloomcrawl.feature.audit.Rule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The ways in which {@code check} prints its findings. */
public enum FindingsFormat {
    /** For people: grouped by cause, errors first. Warnings that fail nothing are only sampled. */
    TEXT {
        @Override
        public void write(Findings findings, Predicate<Rule> fails, Consumer<String> lines) {
            for (Rule rule : Rule.values()) {
                int most = fails.test(rule) ? Integer.MAX_VALUE : SAMPLE;
                long[] groups = {0};
                findings.forEachGroup(rule, group -> {
                    if (++groups[0] <= most) {
                        writeGroup(group, most, line -> lines.accept(PlainText.oneLine(line)));
                    }
                });
                if (groups[0] > most) {
                    lines.accept("warning " + rule.label() + ": " + Figures.count(groups[0] - most)
                            + " more; --format json lists all");
                    lines.accept("");
                }
            }
        }
    },

    /** One object a line. */
    JSON {
        @Override
        public void write(Findings findings, Predicate<Rule> fails, Consumer<String> lines) {
            findings.forEach(finding -> {
                Map<String, Object> fields = new LinkedHashMap<>();
                fields.put("rule", finding.rule().label());
                fields.put("severity", finding.rule().severity());
                fields.put("page", finding.page().url());
                fields.put("line", finding.line());
                fields.put("link", finding.link());
                fields.put("text", finding.text());
                fields.put("detail", finding.detail());
                fields.values().removeIf(value -> value.equals("") || value.equals(0));
                lines.accept(Json.text(fields));
            });
        }
    },

    /** A test case for each finding that fails the check, and one that passes for each rule without such a finding. */
    JUNIT {
        @Override
        public void write(Findings findings, Predicate<Rule> fails, Consumer<String> lines) {
            List<Rule> passed = Stream.of(Rule.values())
                    .filter(rule -> !fails.test(rule) || findings.count(rule) == 0)
                    .toList();
            long failures = findings.count(fails);
            lines.accept("<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
            lines.accept("<testsuites>");
            lines.accept(xml(
                    "<testsuite name=\"bloomcrawl check\" tests=\"%s\" failures=\"%s\">",
                    failures + passed.size(), failures));
            Stream.of(Rule.values())
                    .filter(fails)
                    .forEach(rule -> findings.forEach(
                            rule,
                            finding -> lines.accept(xml(
                                    "<testcase classname=\"%s\" name=\"%s\"><failure type=\"%s\" message=\"%s\">%s</failure></testcase>",
                                    rule.label(),
                                    (finding.page().url() + " " + finding.link()).strip(),
                                    rule.severity(),
                                    finding.detail(),
                                    placeOf(finding)))));
            passed.forEach(rule -> lines.accept(xml(
                    "<testcase classname=\"%s\" name=\"%s\"><system-out>%s</system-out></testcase>",
                    rule.label(), rule.title, Figures.count(findings.count(rule), rule.severity()))));
            lines.accept("</testsuite>");
            lines.accept("</testsuites>");
        }
    };

    private static final int SAMPLE = 3;

    /** Passes on the output line by line. {@code fails} tells the rules that fail the check. */
    public abstract void write(Findings findings, Predicate<Rule> fails, Consumer<String> lines);

    private static void writeGroup(Findings.Group group, int mostPlaces, Consumer<String> lines) {
        Finding example = group.example();
        lines.accept(example.rule().severity() + " " + example.rule().label() + ": "
                + (example.link().isEmpty() ? "" : ReadableUrls.of(example.cause()) + " - ") + example.detail());
        List<Finding> shown = group.first().stream().limit(mostPlaces).toList();
        shown.forEach(finding -> lines.accept("  " + placeOf(finding)));
        if (group.size() > shown.size()) {
            lines.accept("  and " + Figures.count(group.size() - shown.size()) + " more");
        }
        lines.accept("");
    }

    private static String placeOf(Finding finding) {
        return ReadableUrls.of(finding.page().url())
                + (finding.line() == 0 ? "" : ":" + finding.line())
                + (finding.text().isEmpty() ? "" : "  \"" + finding.text() + "\"");
    }

    /** XML is escaped as HTML is, but it also forbids two characters outright. */
    private static String xml(String template, Object... parts) {
        return Html.of(template, parts).markup().replaceAll("[\\ufffe\\uffff]", " ");
    }
}
