package dev.bloomcrawl.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.base.text.Stamps;
import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;

/** Cuts an answer into short hashes, one for each line or so, by which two answers show where they differ. */
final class ComparedParts {
    /** A longer answer is never taken to be volatile. */
    private static final int MOST = 20_000;
    /** It stands before the digest of a page's body, and keeps that place apart from the last text. */
    private static final String MARKUP = "markup";
    /** It stands for a footer's text that says how long the page took to make. */
    private static final String TIMED = "\0timed";
    /** A body is cut up only if it is no longer than this. */
    private static final int LONGEST_BODY = 1 << 20;

    private static final Pattern TEXT_TYPE = Pattern.compile("text/.*|.*(?:xml|json|javascript)");
    private static final Pattern TIMING = Pattern.compile("\\b\\d[\\d.]{0,9} ?m?s\\b");
    private static final Pattern BETWEEN_PARTS = Pattern.compile("[<,\\n]");

    private ComparedParts() {}

    /** Returns the parts of what the crawl compares: the content that it keeps, or else the body or a redirect's target. It may give none. */
    static List<String> of(Visit visit, long bodyDigest) {
        PageRecord page = visit.page();
        List<String> texts = ContentComparison.comparableLines(page);
        Stream<String> parts = hashesOf(texts);
        if (texts.isEmpty()) {
            boolean hasBody = !page.has(Field.LOCATION);
            parts = Stream.concat(
                    hashesOf(hasBody ? partsOfBody(visit) : List.of()),
                    Stream.of(hasBody && page.isHtml() ? MARKUP : "whole", Long.toHexString(bodyDigest)));
        }
        List<String> all = parts.limit(MOST + 1L).toList();
        return all.size() > MOST ? List.of() : all;
    }

    /** Returns whether a page says how long it took to make. Its body then varies, even if two requests take equally long. */
    static boolean isTimed(List<String> parts) {
        return parts.contains(hashOf(TIMED));
    }

    /** Returns whether two pages of which no content is kept have the same texts and addresses. */
    static boolean differInMarkupAlone(List<String> one, List<String> other) {
        int digest = one.size() - 1;
        return digest > 0
                && one.size() == other.size()
                && one.get(digest - 1).equals(MARKUP)
                && one.subList(0, digest).equals(other.subList(0, digest));
    }

    private static Stream<String> hashesOf(List<String> texts) {
        return texts.stream().filter(text -> !text.isBlank()).map(ComparedParts::hashOf);
    }

    private static String hashOf(String text) {
        return Integer.toHexString((int) Hashes.of(text));
    }

    private static Stream<String> comparable(TextNode node) {
        String text = Stamps.withoutTime(node.text().strip());
        Element parent = node.parent();
        return TIMING.matcher(text).find() && parent != null && parent.closest("footer") != null
                ? Stream.of(TIMING.matcher(text).replaceAll(""), TIMED)
                : Stream.of(text);
    }

    /** Of a page, its texts and the addresses that it names. The rest of its markup counts only in the body's digest. */
    private static List<String> partsOfBody(Visit visit) {
        HtmlPage html = visit.html();
        if (html != null) {
            return html.withTree(tree -> tree.document()
                    .nodeStream()
                    .flatMap(node -> node instanceof TextNode text
                            ? comparable(text)
                            : node.nameIs("a") || node.nameIs("img")
                                    ? Stream.of(node.attr("href") + node.attr("src"))
                                    : Stream.empty())
                    .toList());
        }
        Body body = visit.response.body();
        return body.length() <= LONGEST_BODY
                        && TEXT_TYPE
                                .matcher(visit.page().text(Field.CONTENT_TYPE))
                                .matches()
                ? BETWEEN_PARTS
                        .splitAsStream(new String(body.start(LONGEST_BODY), ISO_8859_1))
                        .toList()
                : List.of();
    }
}
