package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Compares a page with its successor on another site, whose template and a part of whose words may differ. */
final class PageLikeness {
    private static final Pattern TITLE_SEPARATOR = Pattern.compile("\\s[-–—|·•»«:/]+\\s|[|:]\\s");
    private static final Pattern WORD = Pattern.compile(
            "[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}]|[\\p{L}\\p{N}&&[^\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}]]++");
    private static final Pattern LINK_TARGET = Pattern.compile("]\\([^)\\s]*+\\)");
    private static final int SHINGLE = 3;
    private static final int SAMPLED = 48;
    private static final int MOST_WORDS = 50_000;

    private PageLikeness() {}

    /** Returns the parts of a title, such as the page's name and the site's, as plain words. */
    static List<String> partsOf(String title) {
        return TITLE_SEPARATOR
                .splitAsStream(title)
                .map(part -> String.join(" ", wordsOf(part)))
                .filter(part -> !part.isEmpty())
                .distinct()
                .toList();
    }

    /** Returns the number of a page's runs of three words, and then a sample of their hashes. */
    static long[] sketchOf(PageRecord page) {
        long[] all = shinglesOf(page);
        return LongStream.concat(LongStream.of(all.length), Arrays.stream(all).limit(SAMPLED))
                .toArray();
    }

    static boolean hasText(long[] sketch) {
        return sketch[0] > 0;
    }

    /** Most of one must be in the other, and be a fair part of that. A front page may hold all of a post, among many. */
    static boolean hasSameText(long[] sketch, PageRecord page) {
        long[] theirs = shinglesOf(page);
        long found = Arrays.stream(sketch, 1, sketch.length)
                .filter(hash -> Arrays.binarySearch(theirs, hash) >= 0)
                .count();
        double shared = (double) found / Math.max(1, sketch.length - 1) * sketch[0];
        return shared > 0
                && shared >= 0.6 * Math.min(sketch[0], theirs.length)
                && shared >= 0.4 * Math.max(sketch[0], theirs.length);
    }

    /** Returns them sorted. */
    private static long[] shinglesOf(PageRecord page) {
        List<String> words = wordsOf(
                page.text().isEmpty() ? LINK_TARGET.matcher(page.markdown()).replaceAll(" ") : page.text());
        return IntStream.rangeClosed(0, words.size() - SHINGLE)
                .mapToLong(start -> Hashes.of(String.join(" ", words.subList(start, start + SHINGLE))))
                .distinct()
                .sorted()
                .toArray();
    }

    private static List<String> wordsOf(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .limit(MOST_WORDS)
                .map(MatchResult::group)
                .toList();
    }
}
