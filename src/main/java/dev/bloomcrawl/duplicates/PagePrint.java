package dev.bloomcrawl.duplicates;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomcrawl.extract.MainText;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of one page's main content.
 *
 * @param exact of all of it, with the title
 * @param identity of the parts in which even near copies agree: headings, pictures, prices and figures in tables
 * @param prose of what is left without headings and links. The empty months of a calendar share it
 * @param phrases of its runs of three words
 * @param figures of its lines that have a digit
 */
public record PagePrint(long exact, long identity, long prose, Sketch phrases, Sketch figures) {
    private static final Hasher64 HASH = Hashing.xxh3_64();

    /** A page with fewer phrases says too little to be a copy. */
    private static final int LEAST_PHRASES = 6;

    /** What a line such as "Printed for Ann at 10:02" changes, in both pages together. */
    private static final int PHRASES_OF_A_STAMP = 14;

    public static PagePrint of(@Nullable String givenTitle, MainText text) {
        String title = Objects.requireNonNullElse(givenTitle, "");
        // A print view often has another title. So where there are headings, only the title's figures count.
        String identity = text.headings()
                + text.particulars()
                + (text.headings().isEmpty() ? title : title.replaceAll("\\D", ""));
        return new PagePrint(
                hash(title + text.lines() + text.particulars()),
                hash(identity),
                hash(text.prose()),
                Sketch.of(phrasesOf(text.lines())),
                Sketch.of(text.lines().stream()
                        .filter(line -> line.chars().anyMatch(Character::isDigit))
                        .mapToInt(line -> (int) hash(line))));
    }

    boolean isEmpty() {
        return phrases.size() < LEAST_PHRASES;
    }

    /** Two pages of one identity are copies if few of their phrases differ, and the figures of one line at most. */
    boolean isCopyOf(Sketch otherPhrases, Sketch otherFigures) {
        int all = phrases.size() + otherPhrases.size();
        return phrases.differences(otherPhrases) <= Math.max(Math.min(PHRASES_OF_A_STAMP, all / 4.0), all / 30.0)
                && figures.differences(otherFigures) <= Math.max(2.5, figures.size() / 16.0);
    }

    static long hash(String text) {
        return HASH.hashCharsToLong(text);
    }

    /** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
    private static IntStream phrasesOf(List<String> lines) {
        IntStream.Builder phrases = IntStream.builder();
        long[] words = new long[3];
        for (String line : lines) {
            for (int i = 0; i <= line.length(); i++) {
                char c = i < line.length() ? line.charAt(i) : ' ';
                boolean inWord = Character.isLetterOrDigit(c);
                words[2] = inWord ? words[2] * 131 + c : words[2];
                if (words[2] != 0 && (!inWord || c >= '\u2e80')) {
                    phrases.add((int) HASH.hashLongLongLongToLong(words[0], words[1], words[2]));
                    words = new long[] {words[1], words[2], 0};
                }
            }
        }
        return phrases.build();
    }
}
