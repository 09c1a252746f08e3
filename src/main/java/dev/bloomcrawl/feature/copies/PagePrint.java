package dev.bloomcrawl.feature.copies;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.feature.content.MainText;
import dev.bloomcrawl.feature.learn.Gist;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of one page's main content.
 * @param content what decides whether another page is a copy of it
 * @param gist what the learner compares
 */
public record PagePrint(ContentPrint content, Gist gist) {
    private static final Hasher64 HASH = Hashing.xxh3_64();

    public static PagePrint of(WebUrl url, @Nullable String givenTitle, MainText text) {
        String title = Objects.requireNonNullElse(givenTitle, "");
        ContentLinks links = new ContentLinks(url, text.links());
        // A print view often has another title. So where there are headings, only the title's figures count.
        long particulars = HASH.hashLongLongLongToLong(
                text.particulars(), text.media(), Hashes.of(text.hasHeadings() ? title.replaceAll("\\D", "") : title));
        return new PagePrint(
                ContentPrint.of(particulars, text.paragraphs(), links),
                new Gist(
                        true,
                        text.isBlank(),
                        HASH.hashLongLongLongToLong(particulars, Hashes.of(title), Hashes.of(text.paragraphs())),
                        List.of(text.prose(), text.labels(), text.media(), links.withoutNumbers())));
    }
}
