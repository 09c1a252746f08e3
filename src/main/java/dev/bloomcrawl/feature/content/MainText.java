package dev.bloomcrawl.feature.content;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomcrawl.base.text.Stamps;
import dev.bloomcrawl.base.url.WebUrl;
import java.util.List;

/**
 * A page's main content without its {@linkplain Stamps stamps}, in the parts by which copies are told from other pages.
 *
 * @param particulars a hash of the text in which copies agree to the letter, which is all but the paragraphs
 * @param paragraphs the running text that has no figure. Long copies may differ in a little of it
 * @param isBlank it says too little to be a copy
 * @param hasHeadings whether any of its text is a heading
 * @param prose a hash of the text outside headings and links, without a calendar's grid of days
 * @param labels a hash of the text of headings and links, without their digits
 * @param media a hash of what it shows that is not text
 * @param links in order
 */
public record MainText(
        long particulars,
        String paragraphs,
        boolean isBlank,
        boolean hasHeadings,
        long prose,
        long labels,
        long media,
        List<Link> links) {
    private static final int FEWEST_WORDS = 6;

    /** A link's target, and the reference by which the page names it. */
    public record Link(WebUrl target, String reference) {}

    /** For a document that is not HTML. It has no markup that tells running text from data, so all of it must agree. */
    public static MainText ofDocument(String text, long media) {
        HashStream64 lines = newHash();
        text.lines()
                .map(line -> Stamps.strip(line.stripTrailing(), false))
                .filter(line -> !line.isEmpty())
                .forEach(lines::putString);
        long hash = lines.getAsLong();
        return new MainText(hash, "", saysTooLittle(wordsIn(text)), false, hash, 0, media, List.of());
    }

    static HashStream64 newHash() {
        return Hashing.xxh3_64().hashStream();
    }

    static boolean saysTooLittle(int words) {
        return words < FEWEST_WORDS;
    }

    /** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
    static int wordsIn(String text) {
        int words = 0;
        boolean inWord = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean isLetter = Character.isLetterOrDigit(c);
            words += isLetter && !inWord ? 1 : 0;
            inWord = isLetter && c < '\u2e80';
        }
        return words;
    }
}
