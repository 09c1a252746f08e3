package dev.bloomcrawl.output.export;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Cuts one page's Markdown at its headings, and then between its blocks. A block is cut only if it is too long by itself. */
final class Chunker {
    /**
     * One piece.
     *
     * @param headings the path of headings down to it, as plain text
     * @param anchor that of the nearest heading that has one, or the empty string
     */
    record Piece(List<String> headings, String anchor, String markdown) {}

    /** @param gap the line that set it apart from the block before. Within a quote it is not empty */
    private record Block(String gap, List<String> lines) {}

    private record Heading(int level, String text, String anchor) {}

    private static final Pattern HEADING = Pattern.compile("(#{1,6}) +(.*)");
    private static final Pattern FENCE = Pattern.compile("[ >]*+(?:(?:[-+*]|\\d+[.)]) +)*+(`{3,}+(?!.*`)|~{3,}+).*");
    private static final Pattern MARKUP =
            Pattern.compile("\\\\(.)|]\\([^ )]*+\\)|!?\\[|</?(?:strong|em|del|su[bp])>|[*`~]");

    private final int size;
    private final List<Piece> chunks = new ArrayList<>();
    private final Deque<Heading> path = new ArrayDeque<>();
    private final StringBuilder open = new StringBuilder();
    private boolean hasBody;

    private Chunker(int size) {
        this.size = size;
    }

    /** Takes the anchors of the headings in their order, which may be fewer than there are headings. */
    static List<Piece> cut(String markdown, List<?> anchors, int size) {
        Chunker chunker = new Chunker(size);
        Iterator<?> nextAnchor = anchors.iterator();
        for (Block block : blocksOf(markdown)) {
            Matcher heading = HEADING.matcher(block.lines().get(0));
            if (heading.matches()) {
                chunker.enter(new Heading(
                        heading.group(1).length(),
                        plain(heading.group(2)),
                        nextAnchor.hasNext() ? nextAnchor.next().toString() : ""));
            }
            chunker.add(block, heading.matches());
        }
        chunker.flush();
        return chunker.chunks;
    }

    /** A heading with nothing under it but deeper ones stays with those. */
    private void enter(Heading heading) {
        if (hasBody || (!path.isEmpty() && path.getLast().level() >= heading.level())) {
            flush();
        }
        while (!path.isEmpty() && path.getLast().level() >= heading.level()) {
            path.removeLast();
        }
        path.add(heading);
    }

    private void add(Block block, boolean isHeading) {
        String whole = String.join("\n", block.lines());
        String gap = "\n" + block.gap() + "\n";
        for (String piece : whole.length() <= size ? List.of(whole) : split(block.lines())) {
            if (open.length() + gap.length() + piece.length() > size) {
                // The headings are in the next chunk's path, so they need no chunk of their own.
                open.setLength(hasBody ? open.length() : 0);
                flush();
            }
            open.append(open.length() > 0 ? gap : "").append(piece);
            hasBody |= !isHeading;
        }
    }

    private void flush() {
        if (open.length() > 0) {
            String anchor =
                    path.stream().map(Heading::anchor).reduce("", (outer, inner) -> inner.isEmpty() ? outer : inner);
            chunks.add(new Piece(path.stream().map(Heading::text).toList(), anchor, open.toString()));
        }
        open.setLength(0);
        hasBody = false;
    }

    /** Each piece of code gets its fences, and each piece of a table its heading. */
    private List<String> split(List<String> block) {
        boolean code = block.size() > 2
                && FENCE.matcher(block.get(0)).matches()
                && FENCE.matcher(block.get(block.size() - 1)).matches();
        int headLines = code ? 1 : block.size() > 2 && block.get(1).matches("[ >]*\\|[-| :]+") ? 2 : 0;
        String head = block.stream().limit(headLines).map(line -> line + "\n").collect(Collectors.joining());
        String tail = code ? "\n" + block.get(block.size() - 1) : "";
        if (head.length() + tail.length() > size / 2) {
            return pieces(String.join("\n", block), size);
        }
        String body = String.join("\n", block.subList(headLines, block.size() - (code ? 1 : 0)));
        return pieces(body, size - head.length() - tail.length()).stream()
                .map(piece -> head + piece + tail)
                .toList();
    }

    /** Cuts at the last line end that fits, else the last sentence end, else the last space. */
    private static List<String> pieces(String text, int most) {
        List<String> pieces = new ArrayList<>();
        int start = 0;
        while (text.length() - start > most) {
            String window = text.substring(start, start + most + 1);
            int sentence = Math.max(window.lastIndexOf(". ") + 1, window.lastIndexOf('\u3002', most - 1) + 1);
            int cut = window.lastIndexOf('\n') > 0
                    ? window.lastIndexOf('\n')
                    : sentence > most / 2 ? sentence : window.lastIndexOf(' ');
            cut = cut > 0 ? cut : most - (Character.isLowSurrogate(window.charAt(most)) ? 1 : 0);
            pieces.add(window.substring(0, cut));
            start += cut + (Character.isWhitespace(window.charAt(cut)) ? 1 : 0);
        }
        pieces.add(text.substring(start));
        return pieces;
    }

    /** A block ends at a blank line or a heading, but never inside a fence. A fence starts a new one. */
    private static List<Block> blocksOf(String markdown) {
        List<Block> blocks = new ArrayList<>();
        String gap = "";
        String fence = null;
        boolean apart = true;
        for (String line : markdown.lines().toList()) {
            Matcher marker = FENCE.matcher(line);
            boolean isFence = marker.matches();
            boolean isHeading = fence == null && HEADING.matcher(line).matches();
            if (fence == null && line.chars().allMatch(c -> c == ' ' || c == '>')) {
                apart = true;
                gap = line;
                continue;
            }
            if (fence == null && (apart || isHeading || isFence)) {
                blocks.add(new Block(gap, new ArrayList<>()));
                gap = "";
            }
            blocks.get(blocks.size() - 1).lines().add(line);
            boolean closes = fence != null && isFence && marker.group(1).startsWith(fence);
            fence = closes ? null : fence == null && isFence ? marker.group(1) : fence;
            apart = isHeading || closes;
        }
        return blocks;
    }

    private static String plain(String markdown) {
        return MARKUP.matcher(markdown)
                .replaceAll(found -> Matcher.quoteReplacement(Objects.requireNonNullElse(found.group(1), "")))
                .strip();
    }
}
