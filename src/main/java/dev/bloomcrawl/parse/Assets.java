package dev.bloomcrawl.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;

/** The one place that knows what elements embed. */
public final class Assets {
    /** Where pages that load their images late keep the real address, while {@code src} has a placeholder. */
    private static final List<String> LAZY_SOURCES = List.of("data-src", "data-lazy-src", "data-original", "data-lazy");

    private static final Pattern EMBEDDING_REL = Pattern.compile("(?i)stylesheet|icon|preload|manifest");

    private Assets() {}

    /** Returns the address of the picture that an image shows once it has loaded, or the empty string. */
    public static String imageSource(Element image) {
        List<String> sources = new ArrayList<>();
        LAZY_SOURCES.forEach(name -> sources.add(image.attr(name)));
        sources.add(image.attr("src"));
        readSrcset(image.attr("data-srcset") + " , " + image.attr("srcset"), sources::add);
        return sources.stream()
                .filter(source -> !source.isBlank() && !source.startsWith("data:"))
                .findFirst()
                .orElse("");
    }

    static void collect(Element element, Consumer<String> sink) {
        switch (element.normalName()) {
            case "img", "source" -> {
                sink.accept(element.attr("src"));
                readSrcset(element.attr("srcset"), sink);
            }
            case "script", "audio", "track", "embed" -> sink.accept(element.attr("src"));
            case "input" -> sink.accept(element.attr("type").equalsIgnoreCase("image") ? element.attr("src") : "");
            case "video" -> {
                sink.accept(element.attr("src"));
                sink.accept(element.attr("poster"));
            }
            case "object" -> sink.accept(element.attr("data"));
            case "image", "use" -> sink.accept(element.attr(element.hasAttr("href") ? "href" : "xlink:href"));
            case "body", "table", "td", "th" -> sink.accept(element.attr("background"));
            case "link" -> {
                if (EMBEDDING_REL.matcher(element.attr("rel")).find()) {
                    sink.accept(element.attr("href"));
                    readSrcset(element.attr("imagesrcset"), sink);
                }
            }
            case "style" -> CssLinks.scan(element.data() + element.wholeOwnText(), sink);
            default -> {}
        }
        CssLinks.scan(element.attr("style"), sink);
    }

    /** By HTML's rule: a URL ends at white space, so it may hold commas; its descriptors end at a comma. */
    private static void readSrcset(String srcset, Consumer<String> sink) {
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
            sink.accept(srcset.substring(start, end));
            if (end == at) {
                int comma = srcset.indexOf(',', at);
                at = comma < 0 ? srcset.length() : comma;
            }
        }
    }
}
