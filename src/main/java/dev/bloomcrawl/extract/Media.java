package dev.bloomcrawl.extract;

import com.dynatrace.hash4j.hashing.HashStream64;
import dev.bloomcrawl.parse.Assets;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.url.WebUrl;
import java.util.List;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.select.NodeFilter.FilterResult;

/** Hashes what a page shows that is not text: pictures, drawings, players, frames, and the figures on its controls. */
public final class Media {
    private static final Pattern SCHEME_AND_WWW = Pattern.compile("^https?://(?:www\\.)?");
    private static final int FRAME = Landmark.NAVIGATION.bit()
            | Landmark.HEADER.bit()
            | Landmark.FOOTER.bit()
            | Landmark.ASIDE.bit()
            | Landmark.DIALOG.bit();

    private Media() {}

    /** Returns what names a file. A site serves the same files under either scheme, with or without "www". */
    public static String nameOf(WebUrl file) {
        return SCHEME_AND_WWW.matcher(file.toString()).replaceFirst("");
    }

    /**
     * Hashes the media in some elements, before they are pruned. The main content is chosen by its text, so it may lack
     * the very picture that tells two products apart. The page's frame is left out, as are teasers and banners, which
     * are links to other pages.
     */
    static long hashOf(HtmlPage page, List<Element> roots) {
        HashStream64 hash = MainText.newHash();
        for (Element root : roots) {
            root.filter((node, depth) -> {
                if (!(node instanceof Element element)) {
                    return FilterResult.CONTINUE;
                }
                if (depth > 0 && isBesideContent(page, element)) {
                    return FilterResult.SKIP_ENTIRELY;
                }
                return add(page, element, hash) ? FilterResult.SKIP_ENTIRELY : FilterResult.CONTINUE;
            });
        }
        return hash.getAsLong();
    }

    /** Adds what one element shows, and returns whether that covers its children. */
    static boolean add(HtmlPage page, Element element, HashStream64 hash) {
        String style = Tags.attribute(element, "style");
        if (style.contains("url(")) {
            hash.putString(style);
        }
        switch (element.normalName()) {
            case "img" -> {
                String source = Assets.imageSource(element);
                if (!element.attr("width").equals("1")) {
                    addFile(page, source.isEmpty() ? element.attr("src") : source, hash);
                }
            }
            case "video", "audio", "source", "iframe", "embed", "object" -> {
                addFile(page, Assets.imageSource(element), hash);
                addFile(page, element.attr("poster"), hash);
                addFile(page, element.attr("data"), hash);
            }
            case "svg" -> {
                element.forEach(shape -> shape.attributes().forEach(attribute -> {
                    // Ids, and the references to them, are often made anew for each request.
                    if (!attribute.getKey().equals("id") && !attribute.getValue().contains("url(#")) {
                        hash.putString(attribute.getValue());
                    }
                }));
                hash.putString(element.text());
                return true;
            }
            case "button", "option" -> {
                String text = element.ownText();
                if (MainText.hasFigure(text)) {
                    hash.putString(text).putBoolean(element.hasAttr("selected"));
                }
            }
            default -> {}
        }
        return false;
    }

    private static void addFile(HtmlPage page, String reference, HashStream64 hash) {
        if (!reference.isBlank()) {
            WebUrl file = page.resolve(reference);
            hash.putString(file == null ? reference : nameOf(file));
        }
    }

    private static boolean isBesideContent(HtmlPage page, Element element) {
        if (element.nameIs("a") && element.childrenSize() > 0 && Assets.namesAFile(element.attr("href"))) {
            WebUrl target = page.resolve(element.attr("href"));
            return target != null && !Assets.hasFileType(target);
        }
        return (Landmark.bitsOf(element) & FRAME) != 0
                || element.nameIs("head")
                || element.nameIs("noscript")
                || element.nameIs("template");
    }
}
