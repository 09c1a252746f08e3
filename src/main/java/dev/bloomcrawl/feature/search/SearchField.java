package dev.bloomcrawl.feature.search;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.cjk.CJKBigramFilter;
import org.apache.lucene.analysis.cjk.CJKWidthFilter;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.miscellaneous.WordDelimiterGraphFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/**
 * The searchable fields of a section. Each text is indexed twice: by the stems of its words' parts, so that "trust proxies" finds
 * {@code trustProxy}; and by its whole words, so that the very word that was typed counts for more. The weights were fitted to
 * the indexes that three manuals have of themselves.
 */
enum SearchField {
    TITLE(Part.TITLE, true, 0.6f),
    HEADING(Part.HEADING, true, 0.6f),
    LABELS(Part.LABELS, true, 0.6f),
    BODY(Part.BODY, true, 1f),
    EXACT_TITLE(Part.TITLE, false, 0.3f),
    EXACT_HEADING(Part.HEADING, false, 0.3f),
    EXACT_LABELS(Part.LABELS, false, 0.3f),
    EXACT_BODY(Part.BODY, false, 0.5f);

    enum Part {
        TITLE,
        /** The nearest one. The body has all of them. */
        HEADING,
        /** What names the entries of a reference: a term above its definition, the first cell of a row. */
        LABELS,
        BODY
    }

    static final Analyzer ANALYZER = new Analyzer(Analyzer.PER_FIELD_REUSE_STRATEGY) {
        @Override
        protected TokenStreamComponents createComponents(String name) {
            Tokenizer words = new StandardTokenizer();
            return new TokenStreamComponents(words, valueOf(name).filter(new CJKWidthFilter(words)));
        }
    };

    final Part part;
    final boolean isStemmed;
    final float weight;

    SearchField(Part part, boolean isStemmed, float weight) {
        this.part = part;
        this.isStemmed = isStemmed;
        this.weight = weight;
    }

    /** Returns the terms of a text, in order. */
    List<String> termsOf(String text) {
        List<String> terms = new ArrayList<>();
        try (TokenStream tokens = ANALYZER.tokenStream(name(), text)) {
            CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
            for (tokens.reset(); tokens.incrementToken(); ) {
                terms.add(term.toString());
            }
            tokens.end();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return terms;
    }

    /** Chinese, Japanese and Korean are matched by pairs of characters among the stems, and one by one among the whole words. */
    private TokenStream filter(TokenStream words) {
        if (!isStemmed) {
            return folded(words);
        }
        int splits = WordDelimiterGraphFilter.GENERATE_WORD_PARTS
                | WordDelimiterGraphFilter.GENERATE_NUMBER_PARTS
                | WordDelimiterGraphFilter.SPLIT_ON_CASE_CHANGE
                | WordDelimiterGraphFilter.STEM_ENGLISH_POSSESSIVE;
        TokenStream parts = new WordDelimiterGraphFilter(new CJKBigramFilter(words), splits, null);
        return new PorterStemFilter(folded(parts));
    }

    private static TokenStream folded(TokenStream words) {
        return new ASCIIFoldingFilter(new AccentFilter(new LowerCaseFilter(words)));
    }
}
