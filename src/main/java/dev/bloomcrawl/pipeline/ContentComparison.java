package dev.bloomcrawl.pipeline;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.text.Stamps;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells whether two versions of a page differ in what a reader would call a change. */
final class ContentComparison {
    /** A session's token or a cache's stamp, in the query of a Markdown link. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?i)([?&][\\w-]{0,30}?(?:token|nonce|sectok|csrf|xsrf|sid|sess\\w*|sig\\w*|expires|timestamp|tseed)=)[\\w%.~+-]{6,}+(?=[&#)])");

    /** What a writer adds to a page's words: a fence, a list's number, a picture, a link's target, a tag. */
    private static final Pattern MARKUP = Pattern.compile(
            "^[ >]*+(?:```.*|\\d+[.)] )|!\\[[^]]{0,500}+]\\([^)]*+\\)|]\\([^)]*+\\)|</?(?:strong|em|del|su[bp])>");

    private static final Pattern NOT_A_LETTER = Pattern.compile("[^\\p{L}\\p{N}]++");

    /** Each line that was lost is searched for in the whole page, so only so many are. */
    private static final int MOST_LOST_LINES = 500;

    private ContentComparison() {}

    /** Compares the text, Markdown and fields that both versions have. If they share none, the bodies have decided. */
    static boolean isSame(Visit visit, FetchHistory before) {
        PageRecord page = visit.page();
        List<Field> kept = keptFields(page);
        if (kept.isEmpty()) {
            return page.has(Field.DUPLICATE_OF)
                    && Objects.equals(page.duplicateOf(), visit.earlierPage().duplicateOf());
        }
        PageRecord earlier = visit.earlierPage();
        List<Field> shared = kept.stream().filter(earlier::has).toList();
        boolean isReadOtherwise = before.settingsHash() != visit.policy.extractionSettingsHash(visit.own);
        return !shared.isEmpty()
                && (isReadOtherwise || headOf(page).equals(headOf(earlier)))
                && shared.stream()
                        .allMatch(field -> comparable(page, field).equals(comparable(earlier, field))
                                || (isReadOtherwise
                                        && field != Field.FIELDS
                                        && differsByReading(visit, earlier, field)));
    }

    /** Returns the lines of a page's text, Markdown and fields, in the form in which they are compared. */
    static List<String> comparableLines(PageRecord page) {
        List<Field> kept = keptFields(page);
        Stream<String> content = kept.stream()
                .flatMap(field -> field == Field.FIELDS
                        ? page.fields().entrySet().stream().map(each -> each.getKey() + Json.text(each.getValue()))
                        : comparable(page, field).lines());
        return kept.isEmpty()
                ? List.of()
                : Stream.concat(Stream.of(headOf(page)), content).toList();
    }

    /** Returns whether two versions differ only in lines that say when each was fetched. */
    static boolean differInClocksAlone(PageRecord page, PageRecord earlier) {
        List<String> now = comparableLines(page);
        List<String> old = comparableLines(earlier);
        return !now.equals(old)
                && now.size() == old.size()
                && IntStream.range(0, now.size())
                        .filter(i -> !now.get(i).equals(old.get(i)))
                        .allMatch(i -> {
                            String timeless = Stamps.withoutMoment(now.get(i), page.fetchedAt());
                            return timeless != null
                                    && timeless.equals(Stamps.withoutMoment(old.get(i), earlier.fetchedAt()));
                        });
    }

    /** An export shows the title, and leaves out a page that has become noindex. */
    private static String headOf(PageRecord page) {
        return page.noindex() + " " + Stamps.withoutTime(page.title());
    }

    private static List<Field> keptFields(PageRecord page) {
        return Stream.of(Field.TEXT, Field.MARKDOWN, Field.FIELDS)
                .filter(page::has)
                .toList();
    }

    private static String comparable(PageRecord page, Field field) {
        String text = field == Field.FIELDS
                ? Json.text(requireNonNull(page.get(field)))
                : Stamps.withoutTime(page.text(field));
        return TOKEN.matcher(text).replaceAll("$1");
    }

    /**
     * After an upgrade or a change of settings, the same page gives another text, and its old body is not kept. The page has not
     * changed if all of its old text is still somewhere on it, and its body has not grown by the text that is new.
     */
    private static boolean differsByReading(Visit visit, PageRecord earlier, Field field) {
        HtmlPage html = visit.html();
        Set<String> old = linesOf(earlier, field);
        Set<String> now = linesOf(visit.page(), field);
        List<String> lost = old.stream().filter(line -> !now.contains(line)).toList();
        if (html == null || lost.size() > MOST_LOST_LINES) {
            return false;
        }
        String kept = String.join("", now);
        String whole = lost.isEmpty()
                ? ""
                : html.withTree(tree -> lettersOf(tree.document().text()));
        long gained = now.stream()
                .filter(line -> !old.contains(line))
                .mapToLong(String::length)
                .sum();
        long grown = visit.page().length() - earlier.length();
        return lost.stream().allMatch(line -> kept.contains(line) || whole.contains(line))
                && (gained == 0 || 2 * grown < gained);
    }

    private static Set<String> linesOf(PageRecord page, Field field) {
        return comparable(page, field)
                .lines()
                .map(line -> lettersOf(MARKUP.matcher(line).replaceAll("")))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static String lettersOf(String text) {
        return NOT_A_LETTER.matcher(text).replaceAll("");
    }
}
