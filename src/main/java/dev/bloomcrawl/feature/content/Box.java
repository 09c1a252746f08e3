package dev.bloomcrawl.feature.content;

import java.util.ArrayList;
import java.util.List;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/** A block element of a page, with counts of what it holds. Its <em>own</em> text is that which is in no block inside it. */
final class Box {
    final Element element;
    final @Nullable Box parent;
    final int depth;

    /** The {@link Landmark}s that it is or lies in, as bits. */
    final int landmarks;

    final List<TextNode> ownText = new ArrayList<>(0);
    final List<Box> children = new ArrayList<>(0);
    /** Its own, which are not counted as text. */
    final List<Element> buttons = new ArrayList<>(0);

    /** Characters that are not blank. One of Chinese, Japanese or Korean counts as three, as it says more. */
    int ownChars;

    int ownLinkChars;
    int ownInlineTags;

    /** The same with all that is inside it. */
    int chars;

    int linkChars;
    int links;
    int images;
    int controls;
    int textBlocks;
    boolean holdsMainHeading;

    /** Whether its own text is content. */
    boolean kept;

    /** The characters that are kept, of all that is inside it. */
    int keptChars;

    Box(Element element, @Nullable Box parent) {
        this.element = element;
        this.parent = parent;
        this.depth = parent == null ? 0 : parent.depth + 1;
        this.landmarks = (parent == null ? 0 : parent.landmarks) | Landmark.bitsOf(element);
        this.holdsMainHeading = element.nameIs("h1");
    }

    boolean isIn(Landmark landmark) {
        return (landmarks & landmark.bit()) != 0;
    }

    /** Returns whether it is the outermost of a kind of landmark. */
    boolean starts(Landmark landmark) {
        return isIn(landmark) && (parent == null || !parent.isIn(landmark));
    }

    float linkShare() {
        return chars == 0 ? 0 : (float) linkChars / chars;
    }

    boolean isHeading() {
        return Tags.isHeading(element);
    }

    /** Returns its own text, with white space collapsed. */
    String text() {
        StringBuilder text = new StringBuilder();
        for (TextNode node : ownText) {
            text.append(node.text().strip()).append(' ');
        }
        return text.toString().strip();
    }

    /** Adds its counts to its parent's, once all of it has been read. */
    void close() {
        chars += ownChars;
        linkChars += ownLinkChars;
        textBlocks += ownChars > 0 ? 1 : 0;
        if (parent != null) {
            parent.children.add(this);
            parent.chars += chars;
            parent.linkChars += linkChars;
            parent.links += links;
            parent.images += images;
            parent.controls += controls;
            parent.textBlocks += textBlocks;
            parent.holdsMainHeading |= holdsMainHeading && chars > 0;
        }
    }
}
