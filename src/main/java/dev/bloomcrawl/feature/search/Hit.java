package dev.bloomcrawl.feature.search;

import static java.util.stream.Collectors.joining;

import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.model.SearchHit;
import java.io.IOException;
import java.text.BreakIterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.uhighlight.DefaultPassageFormatter;
import org.apache.lucene.search.uhighlight.LengthGoalBreakIterator;
import org.apache.lucene.search.uhighlight.UnifiedHighlighter;

/** A section that matches a query, with the part of its text that shows why. */
public record Hit(String url, String title, List<String> headings, String snippet) implements SearchHit {
    private static final int SNIPPET = 240;

    static Hit of(Section section, Query query) throws IOException {
        return new Hit(section.url(), section.title(), section.headings(), snippetOf(section, query));
    }

    /** Returns it as people read it: its URL, where it stands in its page, its snippet, and an empty line. */
    public List<String> lines() {
        String name = spaced(title);
        // A page's first heading is most often a part of its title.
        String place = Stream.concat(
                        Stream.of(name), headings.stream().dropWhile(heading -> name.contains(spaced(heading))))
                .filter(part -> !part.isEmpty())
                .collect(joining(" > "));
        return List.of(url, "  " + shortened(place), "  " + snippet, "");
    }

    private static String snippetOf(Section section, Query query) throws IOException {

        String text = spaced(section.text());
        UnifiedHighlighter highlighter = UnifiedHighlighter.builderWithoutSearcher(SearchField.ANALYZER)
                .withBreakIterator(() -> LengthGoalBreakIterator.createClosestToLength(
                        BreakIterator.getLineInstance(Locale.ROOT), SNIPPET, 0.3f))
                .withFormatter(new DefaultPassageFormatter("", "", "", false))
                .withWeightMatches(false)
                .withHighlightPhrasesStrictly(false)
                .build();
        Object passage = highlighter.highlightWithoutSearcher(SearchField.BODY.name(), query, text, 1);
        return passage == null ? "" : shortened(passage.toString().strip());
    }

    /** A heading or a word may be of any length. */
    private static String shortened(String text) {
        return text.length() <= 2 * SNIPPET ? text : PlainText.wellFormed(text.substring(0, 2 * SNIPPET)) + "...";
    }

    private static String spaced(String text) {
        return text.replaceAll("[\\s\\h]+", " ").strip();
    }
}
