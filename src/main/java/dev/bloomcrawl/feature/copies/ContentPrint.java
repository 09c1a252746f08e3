package dev.bloomcrawl.feature.copies;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.base.url.Address;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether two pages have the same content. Which of them is the original is up to {@link Originals}.
 *
 * @param identity a hash of all in which copies agree exactly, links aside
 * @param literalLinks see {@link ContentLinks#literal}
 * @param relativeLinks see {@link ContentLinks#relative}
 * @param phrases the runs of three words in a long page's paragraphs. A short page has its paragraphs in its identity
 * @param passedOn see {@link ContentLinks#passedOn}
 */
record ContentPrint(long identity, long literalLinks, long relativeLinks, Sketch phrases, List<String> passedOn) {
    /** Starts the saved form. A print that was saved without it was taken by other rules, and matches nothing. */
    private static final String FORMAT = "v2";

    /** In a page with fewer phrases, any other word may be what the page is about. */
    private static final int PHRASES_OF_A_LONG_PAGE = 300;

    private static final int KEYS = 4;

    static ContentPrint of(long particulars, String paragraphs, ContentLinks links) {
        Sketch phrases = Sketch.of(phrasesOf(paragraphs));
        boolean isLong = phrases.size() >= PHRASES_OF_A_LONG_PAGE;
        return new ContentPrint(
                isLong ? particulars : particulars ^ Hashes.of(paragraphs),
                links.literal(),
                links.relative(),
                isLong ? phrases : Sketch.of(IntStream.empty()),
                links.passedOn());
    }

    /** Returns null for a text that {@link #save} did not give. */
    static @Nullable ContentPrint parse(String saved) {
        List<String> words = List.of(saved.split(" ", -1));
        return !words.get(0).equals(FORMAT)
                ? null
                : new ContentPrint(
                        Long.parseLong(words.get(1)),
                        Long.parseLong(words.get(2)),
                        Long.parseLong(words.get(3)),
                        Sketch.parse(words.get(4)),
                        words.subList(5, words.size()));
    }

    String save() {
        String hashes = FORMAT + " " + identity + " " + literalLinks + " " + relativeLinks + " " + phrases.save();
        return passedOn.isEmpty() ? hashes : hashes + " " + String.join(" ", passedOn);
    }

    /** Returns the keys to file it under. A copy almost surely shares one. */
    List<String> keys() {
        int[] hashes = Arrays.copyOf(phrases.smallest(), phrases.size() == 0 ? 1 : KEYS);
        return Stream.of(literalLinks, relativeLinks)
                .distinct()
                .flatMap(links -> Arrays.stream(hashes).mapToObj(hash -> identity + " " + links + " " + hash))
                .toList();
    }

    boolean matches(ContentPrint other) {
        return identity == other.identity
                && leadsToTheSame(other)
                && phrases.differences(other.phrases) <= (phrases.size() + other.phrases.size()) / 30.0;
    }

    /** One page may pass on a switch that the other lacks. If both pass on a parameter, its value must be the same. */
    private boolean leadsToTheSame(ContentPrint other) {
        List<String> otherNames = other.passedOn.stream().map(Address::nameOf).toList();
        return literalLinks == other.literalLinks
                || (relativeLinks == other.relativeLinks
                        && passedOn.stream()
                                .allMatch(each ->
                                        other.passedOn.contains(each) || !otherNames.contains(Address.nameOf(each))));
    }

    /** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
    private static IntStream phrasesOf(String text) {
        IntStream.Builder phrases = IntStream.builder();
        long[] words = new long[3];
        for (int i = 0; i <= text.length(); i++) {
            char c = i < text.length() ? text.charAt(i) : ' ';
            boolean inWord = Character.isLetterOrDigit(c);
            words[2] = inWord ? words[2] * 131 + c : words[2];
            if (words[2] != 0 && (!inWord || c >= '\u2e80')) {
                phrases.add((int) Hashing.xxh3_64().hashLongLongLongToLong(words[0], words[1], words[2]));
                words = new long[] {words[1], words[2], 0};
            }
        }
        return phrases.build();
    }
}
