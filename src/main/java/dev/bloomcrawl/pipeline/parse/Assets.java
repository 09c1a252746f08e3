package dev.bloomcrawl.pipeline.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.system.PageMemory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Parser;

/** The one place that knows what elements embed. */
public final class Assets {
    /** Where pages that load their images late keep the real address, while {@code src} has a placeholder. */
    private static final List<String> LAZY_SOURCES = List.of("data-src", "data-lazy-src", "data-original", "data-lazy");

    private static final List<String> SOURCE_SETS = List.of("srcset", "data-srcset", "data-lazy-srcset");
    private static final Pattern EMBEDDING_REL = Pattern.compile("(?i)stylesheet|icon|preload|manifest");

    private static final Pattern PREVIEW = Pattern.compile("(?i)og:image(?::url|:secure_url)?|twitter:image(?::src)?");
    private static final int DEEPEST_SRCDOC = 3;
    private static final int SRCDOC_MEMORY = 16 << 20;

    private final Element element;
    private final UnaryOperator<String> change;

    private final Consumer<Element> afterwards;

    private Assets(Element element, UnaryOperator<String> change, Consumer<Element> afterwards) {
        this.afterwards = afterwards;
        this.element = element;
        this.change = change;
    }

    /** Returns the address of the picture that an image shows once it has loaded, or the empty string. */
    public static String imageSource(Element image) {
        List<String> sources = new ArrayList<>();
        LAZY_SOURCES.forEach(name -> sources.add(image.attr(name)));
        sources.add(image.attr("src"));
        rewriteSourceSet(image.attr("data-srcset") + " , " + image.attr("srcset"), watching(sources::add));
        return sources.stream().filter(Assets::namesAFile).findFirst().orElse("");
    }

    /** One that is empty or only a fragment names the document itself. */
    public static boolean namesAFile(String reference) {
        return !reference.isBlank() && !reference.startsWith("#") && !reference.startsWith("data:");
    }

    /** Passes on the references to what one element embeds, frames aside. */
    public static void collect(Element element, Consumer<String> sink) {
        rewrite(element, watching(sink), each -> {});
    }

    /**
     * Replaces each of those references by what a function makes of it.
     *
     * @param afterwards is then given the element, and before that each one inside its {@code srcdoc}
     */
    static void rewrite(Element element, UnaryOperator<String> change, Consumer<Element> afterwards) {
        new Assets(element, change, afterwards).rewrite(0);
    }

    /** The same for a link that is no element. */
    static void collectFromLink(PageMarkup.Attributes link, Consumer<String> sink) {
        if (EMBEDDING_REL
                .matcher(Objects.requireNonNullElse(link.get("rel"), ""))
                .find()) {
            sink.accept(Objects.requireNonNullElse(link.get("href"), ""));
            rewriteSourceSet(Objects.requireNonNullElse(link.get("imagesrcset"), ""), watching(sink));
        }
    }

    static boolean isEmbeddingLink(Element element) {
        return element.nameIs("link")
                && EMBEDDING_REL.matcher(element.attr("rel")).find();
    }

    private static UnaryOperator<String> watching(Consumer<String> sink) {
        return reference -> {
            sink.accept(reference);
            return reference;
        };
    }

    private void rewrite(int depth) {
        switch (element.normalName()) {
            case "img", "source" -> {
                url("src");
                // Some pages keep an id or a flag in these.
                LAZY_SOURCES.forEach(
                        name -> edit(name, value -> value.matches("(?s)[^{]*[./].*") ? change.apply(value) : value));
                SOURCE_SETS.forEach(name -> edit(name, value -> rewriteSourceSet(value, change)));
            }
            case "audio", "track", "embed" -> url("src");
            case "script" -> url(element.tag().namespace().equals(Parser.NamespaceSvg) ? svgReference() : "src");
            case "input" -> edit("src", element.attr("type").equalsIgnoreCase("image") ? change : value -> value);
            case "video" -> {
                url("src");
                url("poster");
            }
            case "object" -> url("data");
            case "image", "use", "feimage" -> url(svgReference());
            case "body", "table", "td", "th" -> url("background");
            case "link" -> {
                if (isEmbeddingLink(element)) {
                    url("href");
                    edit("imagesrcset", value -> rewriteSourceSet(value, change));
                }
            }
            case "meta" -> {
                if (PREVIEW.matcher(element.attr("property")).matches()
                        || PREVIEW.matcher(element.attr("name")).matches()) {
                    url("content");
                }
            }
            case "iframe" ->
                edit("srcdoc", html -> depth < DEEPEST_SRCDOC ? rewriteInlineFrame(html, depth + 1) : html);
            case "style" -> element.childNodes().forEach(this::rewriteStyleText);
            default -> {}
        }
        edit("style", css -> CssLinks.rewrite(css, change));
        afterwards.accept(element);
    }

    private String svgReference() {
        return element.hasAttr("href") ? "href" : "xlink:href";
    }

    private void url(String attribute) {
        edit(attribute, change);
    }

    private void edit(String attribute, UnaryOperator<String> edit) {
        String value = element.attr(attribute);
        String edited = value.isEmpty() ? value : edit.apply(value);
        if (!edited.equals(value)) {
            element.attr(attribute, edited);
        }
    }

    /** A style element holds data in HTML, and text in SVG or XHTML. */
    private void rewriteStyleText(Node node) {
        if (node instanceof DataNode data) {
            data.setWholeData(CssLinks.rewrite(data.getWholeData(), change));
        } else if (node instanceof TextNode text) {
            text.text(CssLinks.rewrite(text.getWholeText(), change));
        }
    }

    private String rewriteInlineFrame(String html, int depth) {
        PageTree tree = PageTree.build(
                ByteBuffer.wrap(html.getBytes(UTF_8)),
                Encoding.UTF_8,
                PageTree.parser(false),
                "",
                PageMemory.apart(SRCDOC_MEMORY));
        Document inner = tree.document();
        inner.outputSettings().prettyPrint(false);
        String before = inner.outerHtml();
        inner.forEach(each -> new Assets(each, change, afterwards).rewrite(depth));
        String after = inner.outerHtml();
        return tree.cut() || after.equals(before) ? html : after;
    }

    /** By HTML's rule: a URL ends at white space, so it may hold commas; its descriptors end at a comma. */
    private static String rewriteSourceSet(String srcset, UnaryOperator<String> change) {
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (int at = 0; at < srcset.length(); at++) {
            if (srcset.charAt(at) <= ' ' || srcset.charAt(at) == ',') {
                continue;
            }
            int start = at;
            while (at < srcset.length() && srcset.charAt(at) > ' ') {
                at++;
            }
            int end = at;
            while (srcset.charAt(end - 1) == ',') {
                end--;
            }
            result.append(srcset, copied, start).append(change.apply(srcset.substring(start, end)));
            copied = end;
            if (end == at) {
                int comma = srcset.indexOf(',', at);
                at = comma < 0 ? srcset.length() : comma;
            }
        }
        return result.append(srcset, copied, srcset.length()).toString();
    }
}
