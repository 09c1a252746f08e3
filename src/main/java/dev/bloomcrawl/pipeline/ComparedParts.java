package dev.bloomcrawl.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.base.text.Stamps;
import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;

/** Cuts an answer into short hashes, one for each line or so, by which two answers show where they differ. */
final class ComparedParts {
    /** What a longer answer has beyond these is one more part. */
    private static final int MOST = 5000;
    /** A body is cut up only if it is no longer than this. */
    private static final int LONGEST_BODY = 1 << 20;

    private static final Pattern TEXT_TYPE = Pattern.compile("text/.*|.*(?:xml|json|javascript)");
    private static final Pattern TIMING = Pattern.compile("\\b\\d[\\d.]{0,9} ?m?s\\b");
    private static final Pattern BETWEEN_PARTS = Pattern.compile("[<,\\n]");

    private ComparedParts() {}

    /** Returns the parts of what the crawl compares: a redirect's target, the content that it keeps, or else the body. */
    static List<String> of(Visit visit, long bodyDigest) {
        PageRecord page = visit.page();
        List<String> parts = new ArrayList<>(ContentComparison.comparableLines(page));
        if (parts.isEmpty()) {
            parts.addAll(page.has(Field.LOCATION) ? List.of() : partsOfBody(visit));
            // This fixed part keeps the digest's place apart from that of the last line.
            parts.add("the whole body");

            parts.add(String.valueOf(bodyDigest));
        }
        int cut = Math.min(parts.size(), MOST);
        return Stream.concat(parts.stream().limit(cut), Stream.of(String.join("\n", parts.subList(cut, parts.size()))))
                .map(part -> Integer.toUnsignedString((int) Hashes.of(part), Character.MAX_RADIX))
                .toList();
    }

    /** Two requests often take the same few milliseconds, so asking again would not show that a footer's timing varies. */
    private static String comparable(TextNode node) {
        String text = Stamps.withoutTime(node.text().strip());
        Element parent = node.parent();
        return TIMING.matcher(text).find() && parent != null && parent.closest("footer") != null
                ? TIMING.matcher(text).replaceAll("")
                : text;
    }

    /** Of a page, its texts and the addresses that it names. The rest of its markup counts only in the body's digest. */
    private static List<String> partsOfBody(Visit visit) {
        HtmlPage html = visit.html();
        if (html != null) {
            return html.withTree(tree -> tree.document()
                    .nodeStream()
                    .map(node -> node instanceof TextNode text
                            ? comparable(text)
                            : node.nameIs("a") || node.nameIs("img") ? node.attr("href") + node.attr("src") : "")
                    .filter(part -> !part.isEmpty())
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
