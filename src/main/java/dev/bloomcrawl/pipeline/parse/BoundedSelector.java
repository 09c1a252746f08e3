package dev.bloomcrawl.pipeline.parse;

import dev.bloomcrawl.base.url.BoundedRegex;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.parser.TokenQueue;
import org.jsoup.select.Evaluator;
import org.jsoup.select.Selector;

/**
 * A user's CSS selector. jsoup cannot stop a regular expression inside one, such as that of {@code :matches()}, so each
 * is first tried through {@link BoundedRegex} on the text that jsoup will give it. Thread-safe.
 */
public final class BoundedSelector {
    /** The tag, id and classes that narrow the elements, and then the start of a regular expression. */
    private static final Pattern REGEX_START = Pattern.compile(
            "([\\w.#*|-]*+)(?::matches(Own|WholeText|WholeOwnText)?(?=\\()|(?=\\[\\s*([\\w:-]+)\\s*~=))");

    private record Regex(Evaluator candidates, Function<Element, String> text, Pattern pattern) {}

    private final Evaluator evaluator;
    private final List<Regex> regexes = new ArrayList<>();

    public BoundedSelector(String selector) {
        evaluator = Selector.evaluatorOf(selector);
        for (Matcher start = REGEX_START.matcher(selector); start.find(); ) {
            try (TokenQueue rest = new TokenQueue(selector.substring(start.end()))) {
                String attribute = start.group(3);
                String inside = attribute == null ? rest.chompBalanced('(', ')') : rest.chompBalanced('[', ']');
                regexes.add(new Regex(
                        Selector.evaluatorOf(start.group(1).isEmpty() ? "*" : start.group(1)),
                        attribute == null ? textOf(String.valueOf(start.group(2))) : element -> element.attr(attribute),
                        Pattern.compile(attribute == null ? inside : inside.substring(inside.indexOf("~=") + 2))));
            } catch (IllegalArgumentException | IllegalStateException notARegex) {
                // The selector as a whole is valid, so these characters were part of a quoted text.
            }
        }
    }

    /** Returns the matches in document order, or throws {@link BoundedRegex.TooCostly}. */
    public List<Element> select(Element root) {
        for (Regex regex : regexes) {
            root.select(regex.candidates())
                    .forEach(element ->
                            BoundedRegex.find(regex.pattern(), regex.text().apply(element)));
        }
        return root.select(evaluator);
    }

    private static Function<Element, String> textOf(String variant) {
        return switch (variant) {
            case "Own" -> Element::ownText;
            case "WholeText" -> Element::wholeText;
            case "WholeOwnText" -> Element::wholeOwnText;
            default -> Element::text;
        };
    }
}
