package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.base.text.Stamps;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.select.Evaluator;
import org.jsoup.select.Selector;

/**
 * Keeps the price of what a page offers. It is short and often stands apart from the description, so neither the tags
 * nor the model keep it. Of the prices outside teasers and the page's frame, it is the nearest to the main heading.
 */
final class OwnPrice {
    private static final int LONGEST_LINE = 60;

    /** A box around the price that is no larger holds what belongs to it, such as an old price or the stock. */
    private static final int LARGEST_OFFER = 200;

    private static final int FARTHEST_BUTTON = 60;
    private static final String CURRENCY =
            "(?:\\p{Sc}|(?<!\\p{L})(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr|zł|Kč)(?!\\p{L})|[円元])";
    private static final Pattern PRICE = Pattern.compile(CURRENCY + "\\h?\\d|\\d\\h?" + CURRENCY);
    private static final Evaluator NAMED_AS_PRICE =
            Selector.evaluatorOf("[itemprop=price], [class*=price], [id*=price]");

    private OwnPrice() {}

    static void keep(Outline outline) {
        List<Box> boxes = outline.boxes;
        Box heading = boxes.stream()
                .filter(box -> box.element.nameIs("h1") && box.chars > 0)
                .min(Comparator.comparing(box -> box.isIn(Landmark.HEADER)))
                .orElse(outline.root());
        // Of those that are equally near, the first wins.
        boxes.stream()
                .filter(box -> isPrice(box) && !isInFrame(box, heading) && !isInTeaser(box))
                .min(Comparator.comparingInt(box -> -commonDepth(box, heading)))
                .ifPresent(price -> {
                    Box offer = surroundingsOf(price);
                    if (!price.kept) {
                        price.kept = true;
                        keepPlainText(offer.depth > 2 && offer.chars <= LARGEST_OFFER ? offer : price);
                    }
                    keepButton(outline, price);
                });
    }

    /** The button that follows a price says whether the thing can be had, as "Sold out" does. */
    private static void keepButton(Outline outline, Box price) {
        outline.boxes.stream()
                .skip(outline.boxes.indexOf(price))
                .limit(FARTHEST_BUTTON)
                .filter(box ->
                        !box.isIn(Landmark.NAVIGATION) && !box.isIn(Landmark.DIALOG) && !box.isIn(Landmark.FOOTER))
                .flatMap(box -> box.buttons.stream()
                        .filter(button -> isToBuy(button, box))
                        .map(button -> Map.entry(box, button)))
                .findFirst()
                .ifPresent(found -> {
                    found.getKey().kept = true;
                    outline.unseen.remove(found.getValue());

                    found.getValue()
                            .select("svg, script, style, [hidden], [aria-hidden=true]")
                            .remove();
                });
    }

    private static boolean isToBuy(Element button, Box box) {
        int length = button.text().length();
        return length > 2
                && length <= LONGEST_LINE
                && !button.hasAttr("hidden")
                && (button.hasAttr("disabled")
                        || Tags.hasClassWord(button, "cart", "basket", "buy")
                        || (box.isIn(Landmark.FORM) && button.attr("type").matches("(?i)submit|")));
    }

    private static boolean isPrice(Box box) {
        if (box.ownChars == 0 || box.ownChars > LONGEST_LINE || box.ownLinkChars == box.ownChars) {
            return false;
        }
        return box.ownText.stream().anyMatch(text -> Stamps.hasFigure(text.getWholeText()))
                && (PRICE.matcher(box.text()).find()
                        || (box.children.isEmpty() && box.element.selectFirst(NAMED_AS_PRICE) != null));
    }

    private static boolean isInFrame(Box box, Box heading) {
        boolean inContent = box.isIn(Landmark.MAIN) || box.isIn(Landmark.ARTICLE);
        return box.isIn(Landmark.NAVIGATION)
                || box.isIn(Landmark.DIALOG)
                || (box.isIn(Landmark.FOOTER) && !inContent)
                || (box.isIn(Landmark.HEADER) && !inContent && !heading.isIn(Landmark.HEADER));
    }

    /** A teaser has the name or the picture of another product as a link, and other teasers beside it. */
    private static boolean isInTeaser(Box price) {
        Box card = price.links > 0 ? price : surroundingsOf(price);
        return card.links > 0
                && !card.holdsMainHeading
                && card.parent != null
                && (card.isIn(Landmark.LIST_ITEM) || card.images > 0 || hasTwin(card, card.parent.children));
    }

    /** Only neighbours at the start are looked at, so that a long list takes no quadratic time. */
    private static boolean hasTwin(Box card, List<Box> siblings) {
        return siblings.stream()
                .limit(10)
                .anyMatch(other -> other != card
                        && other.links == card.links
                        && other.textBlocks == card.textBlocks
                        && other.element.className().equals(card.element.className()));
    }

    private static Box surroundingsOf(Box box) {
        Box above = box;
        while (above.parent != null && above.chars == box.chars) {
            above = above.parent;
        }
        return above;
    }

    private static void keepPlainText(Box box) {
        box.kept |= box.ownLinkChars == 0 && !box.isIn(Landmark.FOOTER);
        box.children.forEach(OwnPrice::keepPlainText);
    }

    private static int commonDepth(Box one, Box other) {
        Box first = one;
        Box second = other;
        while (first != second) {
            if (first.depth >= second.depth) {
                first = Objects.requireNonNull(first.parent);
            } else {
                second = Objects.requireNonNull(second.parent);
            }
        }
        return first.depth;
    }
}
