package dev.bloomcrawl.feature.content;

import com.dynatrace.hash4j.hashing.HashStream64;
import dev.bloomcrawl.base.text.Stamps;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.pipeline.parse.Assets;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;

/** Hashes what a page shows that is not text: pictures, drawings, players, frames, and the figures in a form's fields. */
public final class Media {
    private static final Pattern SCHEME_AND_WWW = Pattern.compile("^https?://(?:www\\.)?");

    /** An empty month of a calendar has its feed and its export too, so those count as pages. */
    private Media() {}

    /** Returns what names a file. A site serves the same files under either scheme, with or without "www". */
    public static String nameOf(WebUrl file) {
        return SCHEME_AND_WWW.matcher(file.toString()).replaceFirst("");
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
                    if (!attribute.getKey().equals("id")
                            && !attribute.getValue().contains("url(#")) {
                        hash.putString(attribute.getValue());
                    }
                }));
                hash.putString(element.text());
                return true;
            }
            case "option" -> {
                if (element.hasAttr("selected") && Stamps.hasFigure(element.ownText())) {
                    hash.putString(element.ownText());
                }
            }
            case "input" -> {
                if (!element.attr("type").equalsIgnoreCase("hidden") && Stamps.hasFigure(element.val())) {
                    hash.putString(element.val()).putBoolean(element.hasAttr("checked"));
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
}
