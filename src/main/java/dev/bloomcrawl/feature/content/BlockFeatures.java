package dev.bloomcrawl.feature.content;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;

/** What the {@link ContentModel} knows of each block of text on a page: its names, its counts, and its surroundings. */
final class BlockFeatures {
    /** Takes the features of one block, always in the same order. */
    interface Row {
        void put(String name, double value);
    }

    private static final int[] LEVELS = {1, 2, 3, 5};
    private static final int[] NEIGHBOURS = {-2, -1, 1, 2};
    private static final int WINDOW = 8;
    private static final int FIRST_WORDS = 8;
    private static final int MOST_NAME_WORDS = 12;

    /** The boxes that have text of their own, in document order. */
    final List<Box> blocks;

    final List<String> texts;

    private final Outline outline;
    private final Declarations declared;
    private final Map<String, Integer> occurrences = new HashMap<>();
    private final Map<String, Integer> charsByStyle = new HashMap<>();
    private final Map<String, Integer> blocksByStyle = new HashMap<>();
    private final Map<Box, String> styles = new HashMap<>();
    private final Map<Box, List<String>> names = new HashMap<>();

    BlockFeatures(Outline outline) {
        this.outline = outline;
        declared = outline.declared();
        blocks = outline.boxes.stream().filter(box -> box.ownChars > 0).toList();
        texts = blocks.stream().map(Box::text).toList();
        for (int i = 0; i < blocks.size(); i++) {
            String style = styleOf(blocks.get(i));
            occurrences.merge(texts.get(i), 1, Integer::sum);
            charsByStyle.merge(style, blocks.get(i).ownChars, Integer::sum);
            blocksByStyle.merge(style, 1, Integer::sum);
        }
    }

    /** Returns the terms of a block: the tags and name words of it and of all around it, its first words, and its size. */
    Set<String> termsOf(int index) {
        Box block = blocks.get(index);
        Set<String> terms = new HashSet<>();
        for (Box box = block; box != null && box.depth > 2; box = box.parent) {
            terms.addAll(names.computeIfAbsent(box, BlockFeatures::namesOf));
        }
        terms.add("tag:" + block.element.normalName());
        terms.add("size:" + (32 - Integer.numberOfLeadingZeros(block.ownChars)) + ","
                + 3 * block.ownLinkChars / block.ownChars);
        words(texts.get(index), "word:", block.ownChars < 150 ? FIRST_WORDS : 2, terms::add);
        return terms;
    }

    /** Gives each block's features to its row. They build on the first estimate, from the terms alone. */
    void forEachBlock(float[] termChances, IntFunction<Row> rows) {
        Map<Box, Double> content = new HashMap<>();
        Map<String, Double> contentByStyle = new HashMap<>();
        Map<Box, Double> proseByParent = new HashMap<>();
        double allContent = 1;
        int heading = -1;
        for (int i = 0; i < blocks.size(); i++) {
            double likely = termChances[i] * blocks.get(i).ownChars;
            allContent += likely;
            contentByStyle.merge(styleOf(blocks.get(i)), likely, Double::sum);
            proseByParent.merge(
                    nextLarger(blocks.get(i)),
                    blocks.get(i).ownChars > 80 && blocks.get(i).linkShare() < 0.5 ? likely : 0,
                    Double::sum);
            for (Box box = blocks.get(i); box != null; box = box.parent) {
                content.merge(box, likely, Double::sum);
            }
            heading = heading < 0 && blocks.get(i).element.nameIs("h1") ? i : heading;
        }
        Box core = coreOf(content, allContent, 0.6);
        Box wideCore = coreOf(content, allContent, 0.85);
        // The box whose own children have the most prose is an article's body, if the page has one.
        Box body = outline.boxes.stream()
                .max(Comparator.comparingDouble(box -> proseByParent.getOrDefault(box, 0.0)))
                .orElse(core);
        double bodyShare = proseByParent.getOrDefault(body, 0.0) / allContent;
        int bodyStart = Math.max(
                0,
                IntStream.range(0, blocks.size())
                        .filter(i -> levelsTo(blocks.get(i), body) >= 0)
                        .findFirst()
                        .orElse(0));
        int bodyEnd = bodyStart + body.textBlocks - 1;
        Box headline = heading < 0 ? outline.root() : blocks.get(heading);
        double[] sums = new double[blocks.size() + 1];
        IntStream.range(0, blocks.size()).forEach(i -> sums[i + 1] = sums[i] + termChances[i]);
        Set<String> seen = new HashSet<>();
        double charsBefore = 0;
        double contentBefore = 0;
        float lastHeading = -1;
        int sinceHeading = 0;
        for (int i = 0; i < blocks.size(); i++) {
            Box block = blocks.get(i);
            Row row = rows.apply(i);
            lastHeading = block.isHeading() ? termChances[i] : lastHeading;
            sinceHeading = block.isHeading() ? 0 : sinceHeading + 1;
            row.put("terms", termChances[i]);
            row.put("heading_terms", lastHeading);
            row.put("blocks_since_heading", sinceHeading);
            row.put("repeat", seen.add(texts.get(i)) ? 0 : 1);
            row.put("blocks_after_h1", heading < 0 ? -1000 : i - heading);
            row.put("page_text_before", charsBefore / outline.root().chars);
            row.put("page_content_before", contentBefore / allContent);
            row.put("page_content", allContent);
            row.put("page_content_share", allContent / outline.root().chars);
            row.put("levels_to_core", levelsTo(block, core));
            row.put("levels_to_wide_core", levelsTo(block, wideCore));
            row.put("levels_to_body", levelsTo(block, body));
            row.put("blocks_from_body", i < bodyStart ? i - bodyStart : Math.max(0, i - bodyEnd));
            row.put("body_share", bodyShare);
            row.put("body_chars", body.chars);
            row.put("levels_to_h1", levelsTo(block, headline));
            row.put(
                    "style_terms",
                    contentByStyle.getOrDefault(styleOf(block), 0.0) / charsByStyle.getOrDefault(styleOf(block), 1));
            row.put("terms_before", (sums[i] - sums[Math.max(0, i - WINDOW)]) / WINDOW);
            row.put("terms_after", (sums[Math.min(blocks.size(), i + 1 + WINDOW)] - sums[i + 1]) / WINDOW);
            row.put("terms_above_page", termChances[i] - allContent / outline.root().chars);
            putDeclared(i, row);
            putOwn(i, row);
            putAncestors(block, content, allContent, row);
            putNeighbours(i, termChances, row);
            charsBefore += block.ownChars;
            contentBefore += termChances[i] * block.ownChars;
        }
    }

    private void putDeclared(int index, Row row) {
        for (Declarations.Kind kind : Declarations.Kind.values()) {
            row.put(
                    row instanceof Named ? "page_is_" + kind.name().toLowerCase(Locale.ROOT) : "",
                    declared.kind() == kind ? 1 : 0);
        }
        Set<String> words = Declarations.wordsOf(texts.get(index));
        row.put("words_in_title", Declarations.shareIn(words, declared.titleWords()));
        row.put("title_in_words", Declarations.shareIn(declared.titleWords(), words));
        row.put("summary_in_words", Declarations.shareIn(declared.summaryWords(), words));
    }

    private void putOwn(int index, Row row) {
        Box block = blocks.get(index);
        String text = texts.get(index);
        String style = styleOf(block);
        row.put("chars", block.ownChars);
        row.put("link_share", (double) block.ownLinkChars / block.ownChars);
        row.put("inline_tags", block.ownInlineTags);
        row.put("depth", block.depth);
        row.put("heading_level", block.isHeading() ? block.element.normalName().charAt(1) - '0' : 0);
        row.put("is_paragraph", block.element.nameIs("p") ? 1 : 0);
        row.put("is_code", block.element.nameIs("pre") ? 1 : 0);
        row.put("class_length", block.element.className().length());
        row.put("copies", occurrences.getOrDefault(text, 0));
        row.put("like_blocks", blocksByStyle.getOrDefault(style, 0));
        row.put("like_blocks_share", (double) charsByStyle.getOrDefault(style, 0) / outline.root().chars);
        int stops = 0;
        int digits = 0;
        int capitals = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            stops += isStop(c) || c == ',' || c == '\uff0c' || c == '\u3001' ? 1 : 0;
            digits += Character.isDigit(c) ? 1 : 0;
            capitals += Character.isUpperCase(c) ? 1 : 0;
        }
        row.put("punctuation", stops);
        row.put("digit_share", (double) digits / block.ownChars);
        row.put("capital_share", (double) capitals / block.ownChars);
        row.put(
                "ending",
                text.endsWith("...") || text.endsWith("\u2026") || text.endsWith("\u2026]")
                        ? -1
                        : !text.isEmpty() && isStop(text.charAt(text.length() - 1)) ? 1 : 0);
        for (Landmark landmark : Landmark.values()) {
            row.put(landmark.featureName, block.isIn(landmark) ? 1 : 0);
        }
    }

    /** The names of these features end in how many levels up the ancestor is. Wrappers that add no text do not count. */
    private void putAncestors(Box block, Map<Box, Double> content, double allContent, Row row) {
        Box box = block;
        int level = 0;
        for (int wanted : LEVELS) {
            for (; level < wanted; level++) {
                box = nextLarger(box);
            }
            double likely = content.getOrDefault(box, 0.0);
            String suffix = row instanceof Named ? "_" + wanted : "";
            row.put("content_density".concat(suffix), likely / box.chars);
            row.put("content_share".concat(suffix), likely / allContent);
            row.put("chars".concat(suffix), box.chars);
            row.put("link_share".concat(suffix), box.linkShare());
            row.put("chars_per_block".concat(suffix), (double) box.chars / box.textBlocks);
            row.put("images_per_block".concat(suffix), (double) box.images / box.textBlocks);
            row.put("controls".concat(suffix), box.controls);
            row.put("children".concat(suffix), box.children.size());
            row.put("holds_h1".concat(suffix), box.holdsMainHeading ? 1 : 0);
        }
    }

    private void putNeighbours(int index, float[] termChances, Row row) {
        for (int offset : NEIGHBOURS) {
            int other = Math.max(0, Math.min(blocks.size() - 1, index + offset));
            String suffix = row instanceof Named ? (offset < 0 ? "_back_" : "_on_") + Math.abs(offset) : "";
            row.put("terms".concat(suffix), termChances[other]);
            row.put("chars".concat(suffix), blocks.get(other).ownChars);
            row.put("link_share".concat(suffix), (double) blocks.get(other).ownLinkChars / blocks.get(other).ownChars);
        }
    }

    /** A row that wants the full names. Building them for every block would be slow. */
    private interface Named extends Row {}

    /** Returns the names of the features, in their order. */
    static List<String> featureNames() {
        List<String> names = new ArrayList<>();
        new BlockFeatures(Outline.of(Jsoup.parse("<p>text")))
                .forEachBlock(new float[1], block -> (Named) (name, value) -> names.add(name));
        return names;
    }

    /** Returns the innermost box that holds a share of the page's likely content. */
    private Box coreOf(Map<Box, Double> content, double allContent, double share) {
        Box core = outline.root();
        for (Box box : outline.boxes) {
            core = content.getOrDefault(box, 0.0) > share * allContent ? box : core;
        }
        return core;
    }

    /** Returns how many levels a block lies inside a box, or as a negative number, how far up their common ancestor is. */
    private static int levelsTo(Box block, Box core) {
        Box one = block;
        Box other = core;
        while (one != other) {
            if (one.depth >= other.depth) {
                one = Objects.requireNonNull(one.parent);
            } else {
                other = Objects.requireNonNull(other.parent);
            }
        }
        return other == core ? block.depth - core.depth : other.depth - core.depth;
    }

    private static Box nextLarger(Box box) {
        Box above = box;
        while (above.parent != null && above.chars == box.chars) {
            above = above.parent;
        }
        return above;
    }

    /** Blocks with the same tag and classes, in parents with the same, have the same role on the page. */
    private String styleOf(Box block) {
        return styles.computeIfAbsent(block, BlockFeatures::findStyle);
    }

    private static String findStyle(Box block) {
        return block.element.normalName()
                + block.element.className()
                + (block.parent == null
                        ? ""
                        : " " + block.parent.element.normalName() + block.parent.element.className());
    }

    private static List<String> namesOf(Box box) {
        Element element = box.element;
        List<String> names = new ArrayList<>(List.of("in:" + element.normalName()));
        words(
                element.id() + " " + element.attr("role") + " " + element.attr("itemprop") + " "
                        + element.attr("data-testid") + " " + element.className(),
                "name:",
                MOST_NAME_WORDS,
                names::add);
        return names;
    }

    /** Passes on the first runs of letters, in lower case. A capital after a small letter starts a new one. */
    private static void words(String text, String prefix, int most, Consumer<String> sink) {
        int found = 0;
        for (int start = 0, end; start < text.length() && found < most; start = Math.max(end, start + 1)) {
            end = start;
            while (end < text.length()
                    && Character.isLetter(text.charAt(end))
                    && !(end > start
                            && Character.isUpperCase(text.charAt(end))
                            && Character.isLowerCase(text.charAt(end - 1)))) {
                end++;
            }
            if (end - start > 1) {
                found++;
                sink.accept(prefix.concat(text.substring(start, end).toLowerCase(Locale.ROOT)));
            }
        }
    }

    private static boolean isStop(char c) {
        return ".!?\u3002\uff01\uff1f\u0964\u061f".indexOf(c) >= 0;
    }
}
