package dev.bloomcrawl.feature.copies;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.feature.content.MainText;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of one page's main content.
 *
 * @param isEmpty it says too little to be a copy
 * @param exact of all of it but its links, with the title
 * @param content what decides whether another page is a copy of it
 * @param aspects of its prose, labels, media and links. The empty months of a calendar repeat each of them
 */
public record PagePrint(boolean isEmpty, long exact, ContentPrint content, List<Long> aspects) {
    private static final Hasher64 HASH = Hashing.xxh3_64();

    public static PagePrint of(WebUrl url, @Nullable String givenTitle, MainText text) {
        String title = Objects.requireNonNullElse(givenTitle, "");
        ContentLinks links = new ContentLinks(url, text.links());
        // A print view often has another title. So where there are headings, only the title's figures count.
        long particulars = HASH.hashLongLongLongToLong(
                text.particulars(), text.media(), hash(text.hasHeadings() ? title.replaceAll("\\D", "") : title));
        return new PagePrint(
                text.isBlank(),
                HASH.hashLongLongLongToLong(particulars, hash(title), hash(text.paragraphs())),
                ContentPrint.of(particulars, text.paragraphs(), links),
                List.of(text.prose(), text.labels(), text.media(), links.withoutNumbers()));
    }

    static long hashOfSet(Stream<String> texts) {
        return texts.mapToLong(PagePrint::hash).distinct().sum();
    }

    static long hash(String text) {
        return HASH.hashCharsToLong(text);
    }
}
