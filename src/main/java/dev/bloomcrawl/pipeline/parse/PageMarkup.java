package dev.bloomcrawl.pipeline.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * The links, title and directives that were found in a page's elements, not yet resolved. This is the one place that
 * knows which elements are links.
 */
final class PageMarkup {
    static final int MAX_LINKS = 250_000;
    private static final int MAX_TITLE = 2048;
    private static final Pattern DATA_TYPE = Pattern.compile("(?i)json|(?<!xhtml\\+)xml");

    /** An element's attributes, with character references decoded. */
    interface Attributes {
        @Nullable
        String get(String name);
    }

    final References references = new References();
    final List<String> assets = new ArrayList<>();
    final List<String> frames = new ArrayList<>(0);
    final ReferrerPolicies referrerPolicies = new ReferrerPolicies();

    /** The places in {@link #references} of the links that have a hint. */
    final Map<Integer, Hint> hints = new HashMap<>();

    final RobotsTags robots;

    /** A limit was reached before the end of the page. */
    boolean incomplete;

    boolean hasScript;

    /** Null unless they were asked for, and the link scan read the page. */
    @Nullable
    PageFacts facts;

    /** Null unless the link scan read the page. */
    @Nullable
    BrowserSigns signs;

    @Nullable
    String base;

    @Nullable
    String title;

    @Nullable
    String canonical;

    @Nullable
    Encoding declaredEncoding;

    PageMarkup(String agent) {
        robots = new RobotsTags(agent);
    }

    /** Returns roughly the most heap that the references of a page can take. Each is a string and a slot in a list. */
    static long memoryFor(int pageBytes) {
        return Math.min(4L * pageBytes, 64L * MAX_LINKS + pageBytes / 2);
    }

    /**
     * Takes note of one element.
     *
     * @param inTemplate a template's links count, but it says nothing about the page
     */
    void element(String name, Attributes attributes, boolean inTemplate, boolean inNoscript) {
        switch (name) {
            case "a", "area" -> anchor(attributes);
            case "frame", "iframe" -> frame(attributes.get("src"));
            case "script" -> hasScript = true;
            case "link" -> link(attributes, inTemplate);
            case "base" -> base = base != null || inTemplate ? base : attributes.get("href");
            case "meta" -> {
                if (!inTemplate) {
                    meta(attributes, inNoscript);
                }
            }
            default -> {}
        }
    }

    /** Returns what takes note of all that the page's elements embed. It must be given them in order. */
    Consumer<Element> assetFinder() {
        InlineScripts scripts = new InlineScripts(this::asset);
        return element -> {
            Assets.collect(element, this::asset);
            scripts.visit(element);
            referrerPolicies.visit(element);
        };
    }

    /** Returns whether all that was found is ASCII, and so would be the same in most other encodings. */
    boolean isAscii() {
        return facts == null
                && references.stream().allMatch(PageMarkup::isAscii)
                && assets.stream().allMatch(PageMarkup::isAscii)
                && isAscii(title)
                && isAscii(base);
    }

    private static boolean isAscii(@Nullable String text) {
        return text == null || text.getBytes(UTF_8).length == text.length();
    }

    void title(String text) {
        if (title != null) {
            return;
        }
        StringBuilder collapsed = new StringBuilder();
        boolean gap = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (collapsed.length() >= MAX_TITLE && !Character.isLowSurrogate(c)) {
                break;
            }
            boolean blank = c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f';
            if (!blank) {
                collapsed.append(gap && collapsed.length() > 0 ? " " : "").append(c);
            }
            gap = blank;
        }
        title = collapsed.toString();
    }

    void reference(@Nullable String reference) {
        if (reference != null && references.size() == MAX_LINKS) {
            incomplete = true;
        } else if (reference != null) {
            references.add(reference);
        }
    }

    /** A link in a drawing may have the older attribute. */
    private static @Nullable String hrefOf(Attributes attributes) {
        String href = attributes.get("href");
        return href != null ? href : attributes.get("xlink:href");
    }

    private void anchor(Attributes attributes) {
        String rel = attributes.get("rel");
        reference(
                hrefOf(attributes),
                rel != null && rel.toLowerCase(Locale.ROOT).contains("nofollow") ? Hint.NOFOLLOW : Hint.NONE);
    }

    private void reference(@Nullable String reference, Hint hint) {
        if (hint != Hint.NONE && reference != null && references.size() < MAX_LINKS) {
            hints.put(references.size(), hint);
        }
        reference(reference);
    }

    /** Returns the hints by reference. A reference that also stands in a plain link has none. */
    Map<String, Hint> hintsByReference() {
        Map<String, Hint> found = new HashMap<>();
        hints.forEach((place, hint) ->
                found.merge(references.get(place), hint, (one, other) -> one == other ? one : Hint.NOFOLLOW));
        for (int i = 0; i < references.size() && !found.isEmpty(); i++) {
            if (!hints.containsKey(i)) {
                found.remove(references.get(i));
            }
        }
        return found;
    }

    private void frame(@Nullable String reference) {
        reference(reference);
        if (reference != null && !incomplete && Assets.namesAFile(reference)) {
            frames.add(reference);
        }
    }

    void asset(String reference) {
        if (!Assets.namesAFile(reference)) {
            return;
        }
        if (assets.size() == MAX_LINKS) {
            incomplete = true;
        } else {
            assets.add(reference);
        }
    }

    private void link(Attributes attributes, boolean inTemplate) {
        String rel = attributes.get("rel");
        if (rel == null) {
            return;
        }
        List<String> kinds = List.of(rel.toLowerCase(Locale.ROOT)
                .replace('\t', ' ')
                .replace('\n', ' ')
                .split(" ", -1));
        boolean isCanonical = kinds.contains("canonical");
        if (isCanonical
                || kinds.contains("next")
                || kinds.contains("prev")
                || kinds.contains("previous")
                || (kinds.contains("alternate") && !kinds.contains("stylesheet") && !kinds.contains("icon"))) {
            String href = attributes.get("href");
            String type = attributes.get("type");
            boolean isForPrograms = kinds.contains("alternate")
                    && type != null
                    && DATA_TYPE.matcher(type).find();
            reference(href, isForPrograms ? Hint.ALTERNATE : Hint.NONE);
            canonical = canonical == null && isCanonical && !inTemplate ? href : canonical;
        }
    }

    private void meta(Attributes attributes, boolean inNoscript) {
        String name = attributes.get("name");
        String pragma = attributes.get("http-equiv");
        boolean isForRobots = name != null && robots.isAddressedBy(name);
        String content = isForRobots || pragma != null ? attributes.get("content") : null;
        if (name != null && content != null) {
            robots.addMeta(name, content);
        }
        // In noscript it leads to a "please turn on JavaScript" page, which browsers do not visit.
        if ("refresh".equalsIgnoreCase(pragma) && !inNoscript) {
            reference(Refresh.target(content));
        }
        if (declaredEncoding == null) {
            Encoding declared = Encoding.forLabel(attributes.get("charset"));
            if (declared == null && "content-type".equalsIgnoreCase(pragma)) {
                declared = Charsets.fromContentType(content);
            }
            declaredEncoding = declared == null ? null : declared.asDeclaredInside();
        }
    }
}
