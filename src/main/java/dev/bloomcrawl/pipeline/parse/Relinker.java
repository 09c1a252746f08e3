package dev.bloomcrawl.pipeline.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.url.WebUrl;
import java.nio.ByteBuffer;
import java.nio.charset.CharsetEncoder;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import okio.ByteString;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.DocumentType;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.Range;
import org.jsoup.nodes.TextNode;

/** Rewrites the references of a page or style sheet so that it opens from a folder. The rest of its source stays as it is. */
public final class Relinker {
    private static final String BYTE_ORDER_MARK = "\ufeff";
    private static final Map<String, String> OTHER_REFERENCES = Map.of(
            "link",
            "href",
            "form",
            "action",
            "button",
            "formaction",
            "blockquote",
            "cite",
            "q",
            "cite",
            "a",
            "xlink:href");

    /**
     * The new body.
     *
     * @param whole all of it was read, so every reference was seen
     */
    public record Result(ByteString bytes, boolean whole) {}

    private record Edit(int end, String text) {}

    private final HtmlPage page;
    private final String source;
    private final boolean rendered;
    private final BiFunction<WebUrl, String, String> relocate;
    private final CharsetEncoder encoder;

    /** By where each starts in the source. */
    private final SortedMap<Integer, Edit> edits = new TreeMap<>();

    private boolean hasBase;

    private Relinker(HtmlPage page, boolean rendered, BiFunction<WebUrl, String, String> relocate) {
        this.page = page;
        this.source = page.source();
        this.rendered = rendered;
        this.relocate = relocate;
        this.encoder = page.encoding().charset().newEncoder();
    }

    /**
     * Rewrites a page or an SVG file.
     *
     * @param rendered its scripts have done their work, and are dropped
     * @param relocate takes a resolved reference and its written form, and gives the new one
     */
    public static Result relinkPage(
            byte[] body,
            String contentType,
            WebUrl url,
            boolean rendered,
            PageMemory.Claim memory,
            BiFunction<WebUrl, String, String> relocate) {
        ContentKind kind = ContentKind.isSvg(contentType) ? ContentKind.XHTML : ContentKind.of(contentType);
        HtmlPage page = HtmlPage.read(
                ByteBuffer.wrap(body),
                kind,
                contentType,
                url,
                new HtmlPage.Options("", false, false, TreeNeed.WITH_POSITIONS),
                memory);
        Relinker relinker = new Relinker(page, rendered, relocate);
        // No header names the charset of a file, so the page must.
        boolean marked = Charsets.fromBom(ByteBuffer.wrap(body)) != null
                || page.encoding().name().startsWith("UTF-16");
        return page.withTreeToPrune(tree -> {
            relinker.hasBase = tree.document().selectFirst("base[href]") != null;
            tree.document().forEach(relinker::visit);
            String text = relinker.edited(marked || kind == ContentKind.XHTML ? -1 : startOfHead(tree.document()));
            return new Result(
                    ByteString.encodeString(
                            marked ? BYTE_ORDER_MARK + text : text,
                            page.encoding().charset()),
                    !tree.cut());
        });
    }

    /** Rewrites a style sheet. */
    public static Result relinkCss(
            byte[] body, String contentType, WebUrl url, BiFunction<WebUrl, String, String> relocate) {
        Encoding encoding = CssLinks.encodingOf(ByteBuffer.wrap(body), contentType);
        String css = new String(body, encoding.charset());
        // One that names no charset and is not UTF-8 takes its page's, so its bytes must stay as they are.
        boolean unknown = encoding == Encoding.UTF_8 && css.contains("\ufffd");
        String relinked = CssLinks.rewrite(unknown ? new String(body, ISO_8859_1) : css, reference -> {
            WebUrl target = Assets.namesAFile(reference) ? url.resolve(reference, encoding.queryCharset()) : null;
            return target == null ? reference : relocate.apply(target, reference);
        });
        boolean needsMark = !unknown
                && !relinked.startsWith(BYTE_ORDER_MARK)
                && relinked.chars().anyMatch(c -> c > 0x7f);
        return new Result(
                ByteString.encodeString(
                        needsMark ? BYTE_ORDER_MARK + relinked : relinked, unknown ? ISO_8859_1 : UTF_8),
                true);
    }

    private static int startOfHead(Document document) {
        DocumentType doctype = document.documentType();
        return Stream.of(doctype, document.firstElementChild(), document.head())
                .filter(node -> node != null && isInSource(node.sourceRange()))
                .mapToInt(node -> node.sourceRange().endPos())
                .max()
                .orElse(0);
    }

    private static boolean isInSource(Range range) {
        return range.isTracked() && !range.isImplicit();
    }

    private void visit(Element element) {
        Range tag = element.sourceRange();
        if (!isInSource(tag)
                || !source.regionMatches(
                        true,
                        tag.startPos() + 1,
                        element.tagName(),
                        0,
                        element.tagName().length())) {
            return;
        }
        if (rendered
                && (element.nameIs("script")
                        || element.nameIs("noscript")
                        || element.attr("rel").equals("modulepreload")
                        || element.attr("as").equals("script"))) {
            Range last = element.endSourceRange();
            edits.put(
                    tag.startPos(),
                    new Edit(isInSource(last) ? Math.max(tag.endPos(), last.endPos()) : tag.endPos(), ""));
            return;
        }
        if (element.attributesSize() == 0 && !element.nameIs("style")) {
            return;
        }
        String before = startTagOf(element);
        List<String> styles = element.nameIs("style")
                ? element.childNodes().stream().map(Relinker::textOf).toList()
                : List.of();
        Assets.rewrite(element, this::relocateAsset, this::relinkOthers);
        String after = startTagOf(element);
        if (!after.equals(before)) {
            edits.put(
                    tag.startPos(),
                    new Edit(tag.endPos(), after + (source.startsWith("/>", tag.endPos() - 2) ? " />" : ">")));
        }
        for (int i = 0; i < styles.size(); i++) {
            Node css = element.childNode(i);
            if (!textOf(css).equals(styles.get(i)) && isInSource(css.sourceRange())) {
                edits.put(
                        css.sourceRange().startPos(),
                        new Edit(
                                css.sourceRange().endPos(),
                                css instanceof DataNode ? textOf(css) : escaped(textOf(css))));
            }
        }
    }

    /** Relinks what an element does not embed, and drops what would keep a file from loading. */
    private void relinkOthers(Element element) {
        String link = HtmlPage.linkOf(element);
        if (link != null && element.nameIs("meta")) {
            element.attr(
                    "content",
                    element.attr("content").replaceFirst("(?s)\\s*([\\d.]*).*", "$1") + "; url=" + relocateLink(link));
        } else if (link != null && !element.nameIs("link")) {
            String attribute = element.normalName().endsWith("frame") ? "src" : "href";
            if (element.hasAttr(attribute)) {
                element.attr(attribute, relocateLink(link));
            }
        }
        String other = OTHER_REFERENCES.get(element.normalName());
        if (other != null && !element.attr(other).isEmpty() && !Assets.isEmbeddingLink(element)) {
            element.attr(other, relocateLink(element.attr(other)));
        }
        if (element.nameIs("base")) {
            element.removeAttr("href");
        }
        // A file has no origin that these could allow, and a relinked style sheet has another hash.
        element.removeAttr("crossorigin").removeAttr("integrity");
        if (element.nameIs("meta") && element.attr("http-equiv").equalsIgnoreCase("content-security-policy")) {
            element.removeAttr("http-equiv");
        }
        if (rendered && element.nameIs("img") && !Assets.imageSource(element).isEmpty()) {
            element.attr("src", Assets.imageSource(element));
        }
    }

    private String relocateAsset(String reference) {
        return Assets.namesAFile(reference) ? relocateLink(reference) : reference;
    }

    private String relocateLink(String reference) {
        boolean staysHere = !hasBase
                && (reference.isEmpty()
                        || (reference.startsWith("#") && !(rendered && reference.matches("(?s)#[/!].*"))));
        WebUrl target = staysHere ? null : page.resolve(reference);
        return target == null ? reference : relocate.apply(target, reference);
    }

    /** Returns the source with the edits made, and with its charset declared at a position, unless that is negative. */
    private String edited(int head) {
        StringBuilder text = new StringBuilder();
        String declaration = "<meta charset=\"" + page.encoding().name() + "\">";
        if (head >= 0) {
            edits.merge(
                    head,
                    new Edit(head, declaration),
                    (edit, added) -> new Edit(edit.end(), declaration + edit.text()));
        }
        int copied = 0;
        for (Map.Entry<Integer, Edit> edit : edits.entrySet()) {
            if (edit.getKey() >= copied) {
                text.append(source, copied, edit.getKey())
                        .append(edit.getValue().text());
                copied = edit.getValue().end();
            }
        }
        return text.append(source, copied, source.length()).toString();
    }

    /** Returns it without its closing bracket. */
    private String startTagOf(Element element) {
        StringBuilder tag = new StringBuilder("<").append(element.tagName());
        element.attributes()
                .forEach(attribute -> tag.append(' ')
                        .append(attribute.getKey())
                        .append("=\"")
                        .append(escaped(attribute.getValue()))
                        .append('"'));
        return tag.toString();
    }

    private String escaped(String text) {
        StringBuilder result = new StringBuilder();
        text.codePoints().forEach(c -> {
            switch (c) {
                case '&' -> result.append("&amp;");
                case '"' -> result.append("&quot;");
                case '<' -> result.append("&lt;");
                default ->
                    result.append(
                            c < 0x80 || encoder.canEncode(Character.toString(c))
                                    ? Character.toString(c)
                                    : "&#" + c + ";");
            }
        });
        return result.toString();
    }

    private static String textOf(Node node) {
        return node instanceof DataNode data
                ? data.getWholeData()
                : node instanceof TextNode text ? text.getWholeText() : "";
    }
}
