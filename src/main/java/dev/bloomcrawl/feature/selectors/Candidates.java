package dev.bloomcrawl.feature.selectors;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Proposes selectors for an element: by its own names, by those around it, by a label beside it, and last by its position. */
final class Candidates {
    private static final Pattern NAME = Pattern.compile("-?[A-Za-z_][\\w-]*");
    private static final Pattern LABEL = Pattern.compile("\\p{L}[\\p{L} #./&-]{1,40}[:：]?");
    private static final Pattern NAMING_ATTRIBUTE =
            Pattern.compile("itemprop|property|name|rel|role|data-(?:test|qa|cy|field|name|label|th)[\\w-]*");

    /** A build tool's or a record's own name, which the next release or the next page will not have. */
    private static final Pattern PASSING = Pattern.compile(".*\\d{2}.*|.*[a-z]\\d[a-z].*|(?:css|sc|jsx|svelte)-.*");

    private static final Pattern STYLING = Pattern.compile(
            "(?:col|row|clear|clearfix|left|right|bold|odd|even|first|last|active|has|is|text|[mp][trblxy]?)(?:-.*)?");
    private static final int HIGHEST = 7;

    private record Step(String css, double cost) {
        Step then(String combinator, Step next, double more) {
            return new Step(css + combinator + next.css, cost + next.cost + more);
        }
    }

    private Candidates() {}

    /** Returns the ways to an occurrence from a root, which is the page or a row of a list. */
    static List<Candidate> of(Occurrence found, Element root) {
        List<Candidate> all = new ArrayList<>();
        List<Step> steps = found.element().equals(root)
                ? new ArrayList<>(List.of(new Step("", 0)))
                : waysTo(found.element(), root);
        if (!found.isPart()) {
            // What a reader sees is more likely to stay right than an attribute is.
            steps.forEach(step -> all.add(new Candidate(
                    step.css, found.attribute(), null, step.cost + (found.attribute() == null ? 0 : 0.8))));
            return all;
        }
        String label = lastWords(found.before());
        if (!label.isEmpty() && !found.element().equals(root)) {
            // The regular expression picks the element, so a plain tag will do.
            steps.add(new Step(found.element().normalName(), 1));
        }
        for (String regex : regexesOf(found, label)) {
            steps.forEach(step -> all.add(new Candidate(step.css, null, regex, step.cost + 2)));
        }
        return all;
    }

    /** Returns selectors for an element, and for those that are like it. */
    static List<Candidate> forRow(Element row) {
        return waysTo(row, row.root()).stream()
                .map(step -> new Candidate(step.css, null, null, step.cost))
                .toList();
    }

    private static List<Step> waysTo(Element element, Element root) {
        List<Step> own = namesOf(element);
        List<Step> ways = new ArrayList<>(own);
        Step path = new Step(element.normalName(), 0.5);
        Step exactPath = placeOf(element);
        ways.add(exactPath);
        Element below = element;
        for (int level = 0; level < HIGHEST && !below.equals(root); level++) {
            Element above = below.parent();
            if (above == null) {
                break;
            }
            addLabelled(below, level == 0 ? null : own, ways);
            for (Step anchor : above.equals(root)
                    ? List.<Step>of()
                    : namesOf(above).stream().limit(level < 2 ? 4 : 2).toList()) {
                for (Step last : own.subList(0, Math.min(4, own.size()))) {
                    ways.add(anchor.then(" ", last, 0.05 * level));
                }
                ways.add(anchor.then(" > ", path, 0.3));
                ways.add(anchor.then(" > ", exactPath, 0.3));
            }
            if (above.equals(root) && root.parent() != null) {
                ways.add(new Step("> " + exactPath.css, exactPath.cost + 0.5));
            }
            path = new Step(above.normalName(), 0.5).then(" > ", path, 0);
            exactPath = placeOf(above).then(" > ", exactPath, 0);
            below = above;
        }
        ways.add(exactPath);
        return ways;
    }

    /** As in a table of properties, whose rows differ from page to page. {@code inside} leads on from the cell to the value. */
    private static void addLabelled(Element cell, @Nullable List<Step> inside, List<Step> ways) {
        Element label = cell.previousElementSibling();
        for (int back = 0; back < 2 && label != null && !label.hasText(); back++) {
            label = label.previousElementSibling();
        }
        String words = label == null ? "" : label.text();
        if (label == null || !LABEL.matcher(words).matches()) {
            return;
        }
        String combinator = label.equals(cell.previousElementSibling()) ? " + " : " ~ ";
        for (Step test : List.of(
                new Step(
                        label.normalName() + (label.ownText().equals(words) ? ":containsOwn(" : ":contains(") + words
                                + ")",
                        1.4),
                new Step(label.normalName() + ":matches(^" + words.replace(".", "\\.") + "$)", 1.9))) {
            Step toCell = test.then(combinator, new Step(cell.normalName(), 0), 0);
            if (inside == null) {
                ways.add(toCell);
            } else {
                inside.stream().limit(2).forEach(last -> ways.add(toCell.then(" ", last, 0)));
            }
        }
    }

    /** Returns them, the plainest first. */
    private static List<Step> namesOf(Element element) {
        String tag = element.normalName();
        List<Step> names = new ArrayList<>();
        if (!NAME.matcher(tag).matches()) {
            return List.of(new Step("*", 3));
        }
        if (NAME.matcher(element.id()).matches()) {
            names.add(new Step("#" + element.id(), PASSING.matcher(element.id()).matches() ? 3.5 : 0.9));
        }
        for (String name : element.classNames()) {
            if (NAME.matcher(name).matches() && names.size() < 8) {
                double cost = PASSING.matcher(name).matches()
                        ? 3.5
                        : STYLING.matcher(name).matches() ? 2.2 : 1;
                names.add(new Step("." + name, cost));
                names.add(new Step(tag + "." + name, cost + 0.2));
            }
        }
        for (Attribute attribute : element.attributes()) {
            if (NAMING_ATTRIBUTE.matcher(attribute.getKey()).matches()
                    && attribute.getValue().matches("[\\w:.-]{1,40}")) {
                names.add(new Step(
                        (tag.equals("meta") ? tag : "") + "[" + attribute.getKey() + "=\"" + attribute.getValue()
                                + "\"]",
                        0.95));
            }
        }
        names.add(new Step(tag, tag.matches("h[1-3]|title|time|main|article") ? 0.8 : 1.6));
        names.sort(Comparator.comparingDouble(Step::cost));
        return names;
    }

    private static Step placeOf(Element element) {
        long before = element.previousElementSiblings().stream()
                .filter(sibling -> sibling.nameIs(element.normalName()))
                .count();
        boolean isAlone = before == 0
                && element.nextElementSiblings().stream().noneMatch(sibling -> sibling.nameIs(element.normalName()));
        String tag = NAME.matcher(element.normalName()).matches() ? element.normalName() : "*";
        return isAlone ? new Step(tag, 1.6) : new Step(tag + ":nth-of-type(" + (before + 1) + ")", 2.5);
    }

    /** The value lies between the words before it and the sign or word after it. Either may also be the text's end. */
    private static List<String> regexesOf(Occurrence found, String label) {
        String start = found.before().isBlank() ? "^" : label.isEmpty() ? "" : quoted(label) + "\\s*";
        Matcher next = Pattern.compile("(\\s*)(\\p{L}+|\\S)").matcher(found.after());
        // With its space, the dash of "On-call - Wiki" is not mistaken for the hyphen.
        String end = next.lookingAt() ? (next.group(1).isEmpty() ? "\\s*" : "\\s+") + quoted(next.group(2)) : "$";
        List<String> regexes = new ArrayList<>();
        if (!start.isEmpty()) {
            regexes.add(start + (end.equals("$") ? "(.+)" : "(.+?)" + end));
            regexes.add(start + "(\\S+)");
            regexes.add(start + "([\\w.-]*\\w)");
        }
        regexes.add("\\p{Sc}\\s?\\d(?:[\\d.,]*\\d)?");
        regexes.add("\\d(?:[\\d.,]*\\d)?");
        return regexes;
    }

    /** Returns the label that ends a text, as "SKU" or "Our price:" do. */
    private static String lastWords(String text) {
        Matcher label = Pattern.compile("(?:\\p{L}+ )?\\p{L}+[^\\p{L}\\p{N}]{0,3}$|[^\\p{L}\\p{N}\\s]$")
                .matcher(text.strip());
        return label.find() ? label.group() : "";
    }

    private static String quoted(String text) {
        return text.replaceAll("[\\\\^$.|?*+()\\[\\]{}]", "\\\\$0");
    }
}
