package dev.bloomcrawl.pipeline.parse;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a page's {@link TextPrint} from its bytes, without a tree. A block is the text between two tags that are not inline. */
final class TextScanner {
    /** A block with this many bytes in its words is a sentence or more. */
    private static final int PASSAGE = 80;

    private static final int FEWEST_WORDS = 6;
    private static final int MOST_HASHES = 20_000;
    private static final int DAYS = 28;
    private static final int LISTED_NUMBERS = 32;
    private static final long PRIME = 0x9e3779b97f4a7c15L;

    private enum Role {
        INLINE("abbr b bdi bdo cite code em font i kbd mark q s small span strong sub sup time u wbr"),
        LINK("a"),
        HEADING("title h1 h2 h3 h4 h5 h6"),
        MENU("nav"),
        FOOTER("footer"),
        MAIN("main"),
        MEDIA("img video audio source iframe embed object"),
        SCRIPT("script"),
        STYLE("style"),
        FIELD("textarea"),
        BLOCK("");

        private final String names;

        Role(String names) {
            this.names = names;
        }
    }

    private static final Map<Long, Role> ROLES = Stream.of(Role.values())
            .flatMap(role -> Stream.of(role.names.split(" ")).map(name -> Map.entry(Tokenizer.keyOf(name), role)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private final Tokenizer tokens;
    private final LongStream.Builder passages = LongStream.builder();
    private final LongStream.Builder headings = LongStream.builder();
    private final LongStream.Builder phrases = LongStream.builder();
    /** The words of the present block. A long one needs only its first. */
    private final long[] words = new long[PASSAGE];

    private final long[] numbers = new long[LISTED_NUMBERS];

    private int blockWords;
    private int blockBytes;
    private long block;
    private int allWords;
    private int hashes;
    private int openFurniture;
    /** The outermost open furniture is a menu. */
    private boolean startsWithMenu;

    private boolean inLink;
    private boolean inHeading;
    private int lastDay;
    private long exact;
    private int numberCount;
    private long laterNumbers;
    private long proseLetters;
    private long labels;
    private long media;

    private TextScanner(Tokenizer tokens) {
        this.tokens = tokens;
    }

    static @Nullable TextPrint read(Tokenizer tokens) {
        try {
            return new TextScanner(tokens).read();
        } catch (Tokenizer.Unsure unsure) {
            return null;
        }
    }

    private @Nullable TextPrint read() throws Tokenizer.Unsure {
        while (tokens.nextTag()) {
            tokens.readTextBefore(this);
            Role role = ROLES.getOrDefault(tokens.name, Role.BLOCK);
            if (role != Role.INLINE && role != Role.LINK) {
                endBlock();
            }
            take(role, !tokens.isEndTag);
        }
        tokens.readTextBefore(this);
        endBlock();
        if (openFurniture > 0 && startsWithMenu) {
            // A menu that is never closed may have hidden the content.
            return null;
        }
        return new TextPrint(
                allWords < FEWEST_WORDS && media == 0,
                mix(exact, media),
                lastDay >= DAYS ? proseLetters : mix(proseLetters, laterNumbers),
                Arrays.copyOf(numbers, lastDay >= DAYS ? 0 : numberCount),
                labels,
                media,
                passages.build().toArray(),
                headings.build().toArray(),
                phrases.build().toArray(),
                hashes > MOST_HASHES);
    }

    private void take(Role role, boolean starts) throws Tokenizer.Unsure {
        switch (role) {
            case LINK -> inLink = starts && tokens.get("href") != null;
            case HEADING -> inHeading = starts;
            case MENU, FOOTER -> {
                startsWithMenu = openFurniture == 0 ? role == Role.MENU : startsWithMenu;
                openFurniture = Math.max(0, openFurniture + (starts ? 1 : -1));
            }
            case MAIN -> openFurniture = 0;
            case MEDIA -> {
                if (starts && openFurniture == 0) {
                    picture();
                }
            }
            case SCRIPT, STYLE, FIELD -> {
                if (starts && !tokens.isSelfClosing) {
                    boolean isData = role == Role.FIELD
                            || String.valueOf(tokens.get("type")).contains("json");
                    int start = tokens.skipText(role.names);
                    exact = isData ? mix(exact, tokens.hashSince(start)) : exact;
                }
            }
            case INLINE, BLOCK -> {}
        }
    }

    private void picture() {
        long hash = 0;
        for (String attribute : List.of("src", "srcset", "data-src", "data")) {
            hash = mix(hash, Objects.hashCode(tokens.get(attribute)));
        }
        media = mix(media, hash);
        add(phrases, hash);
    }

    /** Takes the text between two tags. */
    void text(byte[] bytes, int from, int to) {
        for (int at = from; at < to && openFurniture == 0; at++) {
            int start = at;
            long word = 0;
            long letters = 0;
            int number = 0;
            long digits = 0;
            for (; at < to && (bytes[at] < 0 || bytes[at] > ' '); at++) {
                boolean isDigit = bytes[at] >= '0' && bytes[at] <= '9';
                word = word * 1_000_003 + bytes[at];
                letters = isDigit ? letters : letters * 1_000_003 + bytes[at];
                number = isDigit && at - start < 2 ? 10 * number + bytes[at] - '0' : -100;
                digits = isDigit ? 10 * digits + bytes[at] - '0' : 0;
                if (isDigit && (at + 1 == to || bytes[at + 1] < '0' || bytes[at + 1] > '9')) {
                    number(digits);
                }
            }
            if (at > start) {
                lastDay += number == lastDay + 1 ? 1 : 0;
                word(word, letters, at - start);
            }
        }
    }

    private void number(long value) {
        if (inLink || inHeading) {
            return;
        }
        if (numberCount < LISTED_NUMBERS) {
            numbers[numberCount++] = value;
        } else {
            laterNumbers = mix(laterNumbers + 1, value);
        }
    }

    private void word(long word, long letters, int length) {
        allWords++;
        exact = mix(exact, word);
        if (inLink || inHeading) {
            labels = letters == 0 ? labels : mix(labels, letters);
        } else {
            proseLetters = letters == 0 ? proseLetters : mix(proseLetters, letters);
        }
        // Where a link leads shows whether it is new. Its text often only repeats its page's URL.
        if (!inLink) {
            words[Math.min(blockWords++, PASSAGE - 1)] = word;
            blockBytes += length;
            block = mix(block, word);
        }
    }

    private void endBlock() {
        if (blockBytes >= PASSAGE) {
            add(passages, block);
        } else {
            for (int i = 0; i < blockWords; i++) {
                add(inHeading ? headings : phrases, mix(mix(1, i == 0 ? 0 : words[i - 1]), words[i]));
            }
        }
        blockWords = 0;
        blockBytes = 0;
        block = 0;
    }

    private void add(LongStream.Builder list, long hash) {
        if (++hashes <= MOST_HASHES) {
            list.add(hash);
        }
    }

    private static long mix(long hash, long value) {
        long product = (hash ^ value) * PRIME;
        return product ^ (product >>> 29);
    }
}
