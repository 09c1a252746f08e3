package dev.bloomcrawl.feature.search;

import static java.util.stream.Collectors.joining;

import dev.bloomcrawl.base.text.PlainText;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;

/**
 * Makes a query of what a user typed. It has no syntax but quotes, so nothing is an error. A section must have each quoted phrase
 * or, if there is none, any of the words. It ranks higher if it has them side by side.
 */
final class PlainQuery {
    /** What comes after so many terms is ignored, as Lucene bounds a query's size. */
    private static final int MOST_TERMS = 40;

    private static final int MOST_PHRASES = 10;

    private static final Pattern QUOTED = Pattern.compile("[\"“”„「]([^\"“”„「」]*+)[\"“”」]");

    private PlainQuery() {}

    static Query of(String text) {
        // Half a surrogate pair would make the tokenizer drop the words before it.
        String typed = PlainText.wellFormed(text);
        BooleanQuery.Builder query = new BooleanQuery.Builder();
        QUOTED.matcher(typed)
                .results()
                .map(quote -> quote.group(1))
                .filter(phrase -> !SearchField.EXACT_BODY.termsOf(phrase).isEmpty())
                .limit(MOST_PHRASES)
                .forEach(phrase -> query.add(inAnyField(phrase), Occur.FILTER));
        String telling = withoutCommonWords(typed);
        for (SearchField field : SearchField.values()) {
            for (String term : new LinkedHashSet<>(termsOf(field, telling))) {
                query.add(new BoostQuery(new TermQuery(new Term(field.name(), term)), field.weight), Occur.SHOULD);
            }
            if (termsOf(field, typed).size() > 1) {
                query.add(new BoostQuery(phrase(field, typed), field.weight), Occur.SHOULD);
            }
        }
        return query.build();
    }

    /** Otherwise "how do I" would match every page. A query that has only such words keeps them. */
    private static String withoutCommonWords(String typed) {
        String rest = Stream.of(typed.split("\\s+", -1))
                .filter(word -> !EnglishAnalyzer.ENGLISH_STOP_WORDS_SET.contains(word.toLowerCase(Locale.ROOT))
                        && !word.matches("(?i)how|what|why|when|where|which|who|do|does|can|i|my"))
                .collect(joining(" "));
        return SearchField.BODY.termsOf(rest).isEmpty() ? typed : rest;
    }

    private static Query inAnyField(String phrase) {
        BooleanQuery.Builder any = new BooleanQuery.Builder();
        Stream.of(SearchField.values()).forEach(field -> any.add(phrase(field, phrase), Occur.SHOULD));
        return any.build();
    }

    private static Query phrase(SearchField field, String text) {
        return new PhraseQuery(field.name(), termsOf(field, text).toArray(String[]::new));
    }

    private static List<String> termsOf(SearchField field, String text) {
        return field.termsOf(text).stream().limit(MOST_TERMS).toList();
    }
}
