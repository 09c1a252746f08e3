package dev.bloomcrawl.feature.selectors;

import dev.bloomcrawl.pipeline.parse.FieldReader;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * A place at which a page has an example's value.
 *
 * @param attribute null for the element's text
 * @param before the text before the value, if the value is only a part. With {@code after}, it gives a regular expression
 */
record Occurrence(Element element, @Nullable String attribute, String before, String after) {
    private static final Pattern UNSEEN = Pattern.compile("[\\h\\v\\u200b\\u00ad]+");
    private static final Set<String> NO_VALUES = Set.of("class", "style", "id", "onclick");
    private static final int MOST = 30;
    private static final int LONGEST_CONTEXT = 200;

    /** Returns them, the whole texts first. */
    static List<Occurrence> in(Element root, String value, SavedPage page) {
        String wanted = plain(value);
        String spaced = value.replaceAll("[\\h\\v]+", " ").strip().toLowerCase(Locale.ROOT);
        List<Occurrence> whole = new ArrayList<>();
        List<Occurrence> others = new ArrayList<>();
        for (Element element : root.getAllElements()) {
            boolean mayShow = !element.nameIs("script") && !element.nameIs("style");
            boolean isOwn =
                    mayShow && element.ownText().toLowerCase(Locale.ROOT).contains(spaced);
            String text =
                    isOwn || (mayShow && element.childrenSize() < 30 && isShort(element, value)) ? element.text() : "";
            int at = text.toLowerCase(Locale.ROOT).indexOf(spaced);
            if (plain(text).equals(wanted)) {
                whole.add(new Occurrence(element, null, "", ""));
            } else if (at >= 0
                    && at + spaced.length() <= text.length()
                    && (isOwn
                            || element.children().stream()
                                    .noneMatch(child -> plain(child.text()).contains(wanted)))) {
                others.add(new Occurrence(element, null, text.substring(0, at), text.substring(at + spaced.length())));
            }
            for (Attribute attribute : element.attributes()) {
                if (!NO_VALUES.contains(attribute.getKey())
                        && (isSame(attribute.getValue(), value)
                                || isSame(FieldReader.valueOf(page.html(), element, attribute.getKey()), value))) {
                    others.add(0, new Occurrence(element, attribute.getKey(), "", ""));
                }
            }
        }
        return Stream.concat(whole.stream().limit(MOST), others.stream().limit(MOST))
                .toList();
    }

    /** Returns whether two texts are the same to one who copies from a page, where a style may have changed their case. */
    static boolean isSame(String one, String other) {
        return plain(one).equals(plain(other));
    }

    /** Returns the text of a page that is most like a value. */
    static String nearest(SavedPage page, String value) {
        Set<String> wanted = pairsOf(value);
        return page.document().body().stream()
                .filter(element -> !element.ownText().isBlank() && isShort(element, value))
                .map(Element::text)
                .max(Comparator.comparingDouble(text -> {
                    Set<String> pairs = pairsOf(text);
                    return pairs.stream().filter(wanted::contains).count()
                            / (double) (pairs.size() + wanted.size() + 1);
                }))
                .orElse("");
    }

    boolean isPart() {
        return !before.isEmpty() || !after.isEmpty();
    }

    /** Stops early, as the text of every element would cost the square of a page's depth. */
    private static boolean isShort(Element element, String value) {
        int[] length = {0};
        return element.nodeStream(TextNode.class)
                .allMatch(text ->
                        (length[0] += text.getWholeText().strip().length()) <= 3 * value.length() + LONGEST_CONTEXT);
    }

    static String plain(String text) {
        return UNSEEN.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[‘’]", "'")
                .replaceAll("[“”]", "\"")
                .replaceAll("[–—]", "-");
    }

    private static Set<String> pairsOf(String text) {
        String plain = plain(text);
        return IntStream.range(1, plain.length())
                .mapToObj(i -> plain.substring(i - 1, i + 1))
                .collect(Collectors.toSet());
    }
}
