package dev.bloomcrawl.feature.search;

import java.io.IOException;
import java.text.Normalizer;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Takes the accents off Latin, Greek and Cyrillic letters, however they are encoded. Other scripts' marks tell words apart, and stay. */
final class AccentFilter extends TokenFilter {
    private static final Pattern ACCENTS = Pattern.compile("[\\u0300-\\u036f]+");

    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);

    AccentFilter(TokenStream lowerCaseWords) {
        super(lowerCaseWords);
    }

    @Override
    public boolean incrementToken() throws IOException {
        if (!input.incrementToken()) {
            return false;
        }
        for (int i = 0; i < term.length(); i++) {
            if (term.charAt(i) > 0x7f) {
                String bare = ACCENTS.matcher(Normalizer.normalize(term, Normalizer.Form.NFD))
                        .replaceAll("");
                // Greek has a second sigma for a word's end.
                term.setEmpty()
                        .append(Normalizer.normalize(bare, Normalizer.Form.NFC).replace('ς', 'σ'));
                break;
            }
        }
        return true;
    }
}
