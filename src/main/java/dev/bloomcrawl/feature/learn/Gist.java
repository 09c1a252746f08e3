package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.parse.TextPrint;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a page says, in the hashes by which idle parameters and endless runs are learned.
 *
 * @param isOfMainContent it was taken from the main content, and not from all the text. The two kinds do not compare
 * @param isEmpty it says too little to be a copy
 * @param exact of all of it but its links, with the title
 * @param aspects of its prose, labels, media and links. The empty months of a calendar repeat each of them
 */
public record Gist(boolean isOfMainContent, boolean isEmpty, long exact, List<Long> aspects) {
    /** Set by a step that has chosen the main content, and so can leave out clocks and banners. */
    public static final Visit.Key<Gist> OF_MAIN_CONTENT = new Visit.Key<>("gist");

    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

    static Gist of(WebUrl url, TextPrint text, LinkDigest links) {
        return new Gist(
                false,
                text.isEmpty(),
                text.exact(),
                List.of(proseOf(url, text), text.labels(), text.media(), links.withoutNumbers()));
    }

    /** A number that only repeats the page's URL, as in "page 7" or a date, says nothing. */
    private static long proseOf(WebUrl url, TextPrint text) {
        List<Long> inUrl = NUMBER.matcher(url.toString().substring(url.pathStart()))
                .results()
                .map(number -> Long.parseLong(number.group()))
                .toList();
        long hash = text.prose();
        for (long number : text.numbers()) {
            hash = inUrl.contains(number) ? hash : (hash + 1) * 1_000_003 + number;
        }
        return hash;
    }
}
