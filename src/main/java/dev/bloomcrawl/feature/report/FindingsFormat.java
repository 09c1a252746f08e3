package dev.bloomcrawl.feature.report;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.text.MarkdownText;
import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.base.url.ReadableUrls;
import dev.bloomcrawl.feature.audit.Finding;
import dev.bloomcrawl.feature.audit.Findings;
import dev.bloomcrawl.feature.audit.Rule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ways in which {@code check} prints its findings. */
public enum FindingsFormat {
    /** For people: grouped by cause, errors first. Warnings that fail nothing are only sampled. */
    TEXT {
        @Override
        public void write(CheckOutcome check, Consumer<String> lines) {
            for (Rule rule : Rule.values()) {
                int most = check.fails().test(rule) ? Integer.MAX_VALUE : SAMPLE;
                long[] groups = {0};
                check.findings().forEachGroup(rule, group -> {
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
            lines.accept(check.lastLine());
        }
    },
    /** One object a line. */
    JSON {
        @Override
        public void write(CheckOutcome check, Consumer<String> lines) {
            check.findings().forEach(finding -> {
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
        public void write(CheckOutcome check, Consumer<String> lines) {
            Findings findings = check.findings();
            List<Rule> passed = Stream.of(Rule.values())
                    .filter(rule -> !check.fails().test(rule) || findings.count(rule) == 0)
                    .toList();
            long failures = findings.count(check.fails());
            lines.accept("<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
            lines.accept("<testsuites>");
            lines.accept(xml(
                    "<testsuite name=\"bloomcrawl check\" tests=\"%s\" failures=\"%s\" errors=\"0\" time=\"%s\">",
                    failures + passed.size(), failures, check.crawlMillis() / 1000.0));
            Stream.of(Rule.values())
                    .filter(check.fails())
                    .forEach(rule -> findings.forEach(
                            rule,
                            finding -> lines.accept(xml(
                                    "<testcase classname=\"%s\" name=\"%s\" file=\"%s\" line=\"%s\" time=\"0\"><failure type=\"%s\" message=\"%s\">%s</failure></testcase>",
                                    rule.label(),
                                    // Reporters show only one of the cases that share a name.
                                    rule.label() + ": " + finding.page().url() + " "
                                            + (finding.link().isEmpty() ? finding.detail() : finding.link()),
                                    check.fileOf(finding).orElse(finding.page().url()),
                                    Math.max(1, finding.line()),
                                    rule.severity(),
                                    finding.detail(),
                                    placeOf(finding) + ": " + problemOf(finding)))));
            passed.forEach(rule -> lines.accept(xml(
                    "<testcase classname=\"%s\" name=\"%s\" time=\"0\"><system-out>%s</system-out></testcase>",
                    rule.label(), rule.title, Figures.count(findings.count(rule), rule.severity()))));
            lines.accept("</testsuite>");
            lines.accept("</testsuites>");
        }
    },
    /** GitHub's workflow commands, which it shows beside the lines of a pull request. */
    GITHUB {
        @Override
        public void write(CheckOutcome check, Consumer<String> lines) {
            check.findings()
                    .forEach(finding -> lines.accept("::"
                            + (check.fails().test(finding.rule()) ? "error " : "warning ")
                            + check.fileOf(finding)
                                    .map(file -> "file="
                                            + forGitHub(file)
                                                    .replace(":", "%3A")
                                                    .replace(",", "%2C") + ",line=" + Math.max(1, finding.line()) + ",")
                                    .orElse("")
                            + "title=" + finding.rule().label() + "::"
                            + forGitHub(problemOf(finding) + ", in " + placeOf(finding))));
        }
    },
    /** A summary that fits into a comment on a pull request. */
    MARKDOWN {
        @Override
        public void write(CheckOutcome check, Consumer<String> lines) {
            lines.accept("### " + check.lastLine());
            long[] room = {MOST_MARKDOWN};
            for (Rule rule : Rule.values()) {
                if (check.findings().count(rule) == 0) {
                    continue;
                }
                boolean fails = check.fails().test(rule);
                TopItems<Findings.Group> groups = TopItems.largestGroups(check.findings(), rule, fails ? 50 : SAMPLE);
                Stream.of(
                                "",
                                "**" + rule.title + "**: "
                                        + Figures.count(check.findings().count(rule), rule.severity()),
                                "")
                        .forEach(lines);
                long left = groups.count();
                for (Findings.Group group : groups.greatestFirst()) {
                    String item = markdownOf(group);
                    if (item.length() <= room[0]) {
                        room[0] -= item.length();
                        left--;
                        lines.accept(item);
                    }
                }
                if (left > 0) {
                    lines.accept("- and " + Figures.count(left) + " more; `--format json` lists all");
                }
            }
        }
    };

    private static final int SAMPLE = 3;

    /** GitHub refuses a comment of over 65,536 characters. */
    private static final int MOST_MARKDOWN = 55_000;

    /** Passes on the output line by line. */
    public abstract void write(CheckOutcome check, Consumer<String> lines);

    private static void writeGroup(Findings.Group group, int mostPlaces, Consumer<String> lines) {
        Finding example = group.example();
        lines.accept(example.rule().severity() + " " + example.rule().label() + ": " + problemOf(example));
        // A link on very many pages is in their template, and is mended in one place.
        List<Finding> shown = group.first().stream()
                .limit(group.size() > group.first().size() ? SAMPLE : mostPlaces)
                .toList();
        shown.forEach(finding -> lines.accept("  " + placeOf(finding)));
        if (group.size() > shown.size()) {
            lines.accept("  and " + Figures.count(group.size() - shown.size()) + " more; --format json lists all");
        }
        lines.accept("");
    }

    /** All that comes from the site is code, so that it can neither be markup nor mention a person. */
    private static String markdownOf(Findings.Group group) {
        return "- " + code(problemOf(group.example())) + " in "
                + group.first().stream()
                        .limit(SAMPLE)
                        .map(finding -> code(placeOf(finding)))
                        .collect(Collectors.joining(", "))
                + (group.size() > SAMPLE ? " and " + Figures.count(group.size() - SAMPLE) + " more" : "");
    }

    private static String code(String text) {
        return MarkdownText.codeSpan(PlainText.oneLine(text.length() > 400 ? text.substring(0, 400) + "…" : text));
    }

    private static String problemOf(Finding finding) {
        return (finding.link().isEmpty() ? "" : ReadableUrls.of(finding.cause()) + " - ") + finding.detail();
    }

    private static String placeOf(Finding finding) {
        return ReadableUrls.of(finding.page().url())
                + (finding.line() == 0 ? "" : ":" + finding.line())
                + (finding.text().isEmpty() ? "" : "  \"" + finding.text() + "\"");
    }

    /** A runner also takes its older form of command, ##[name], anywhere in a line. */
    private static String forGitHub(String text) {
        return PlainText.oneLine(text).replace("%", "%25").replace("##[", "## [");
    }

    /** XML is escaped as HTML is, but it also forbids two characters outright. */
    private static String xml(String template, Object... parts) {
        return Html.of(template, parts).markup().replaceAll("[\\ufffe\\uffff]", " ");
    }
}
