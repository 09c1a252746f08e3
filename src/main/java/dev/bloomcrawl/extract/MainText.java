package dev.bloomcrawl.extract;

import dev.bloomcrawl.parse.Assets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeVisitor;

/**
 * A page's main content, in the parts by which copies are told from other pages.
 *
 * @param lines the text of each block
 * @param headings the text of all headings
 * @param particulars what marks a page as another thing however small the difference: pictures, prices, figures in tables
 * @param prose the text outside headings, captions and links, without the days of a month
 */
public record MainText(List<String> lines, String headings, String particulars, String prose) {
    private static final Pattern PRICE =
            Pattern.compile("\\p{Sc} ?\\d[\\d.,]*+|(?<![\\d.,])\\d[\\d.,]*+ ?(?:\\p{Sc}|[A-Z]{3}\\b(?<!UTC|GMT))");
    private static final Pattern DAY = Pattern.compile("[0-3]?\\d");

    /** For a document that is not HTML. */
    public static MainText ofPlain(String text) {
        return new MainText(text.lines().toList(), "", "", text);
    }

    static MainText of(List<Element> roots) {
        Collector collector = new Collector();
        roots.forEach(root -> root.traverse(collector));
        collector.endLine();
        return new MainText(
                collector.lines,
                collector.headings.toString(),
                collector.particulars.toString(),
                collector.prose.toString());
    }

    private static final class Collector implements NodeVisitor {
        final List<String> lines = new ArrayList<>();
        final StringBuilder headings = new StringBuilder();
        final StringBuilder particulars = new StringBuilder();
        final StringBuilder prose = new StringBuilder();
        private final StringBuilder line = new StringBuilder();
        private int inHeading;
        private int inLink;
        private int inCell;

        @Override
        public void head(Node node, int depth) {
            if (node instanceof TextNode text && !text.isBlank()) {
                add(text.text().strip());
            } else if (node instanceof Element element) {
                particulars.append(element.nameIs("img") ? Assets.imageSource(element) : "");
                cross(element, 1);
            }
        }

        @Override
        public void tail(Node node, int depth) {
            if (node instanceof Element element) {
                cross(element, -1);
            }
        }

        void endLine() {
            if (line.length() > 0) {
                String text = line.toString();
                lines.add(text);
                line.setLength(0);
                if (text.chars().anyMatch(Character::isDigit)) {
                    PRICE.matcher(text).results().forEach(price -> particulars.append(price.group()));
                }
            }
        }

        private void add(String text) {
            line.append(text).append(' ');
            if (inHeading > 0) {
                headings.append(text).append(' ');
            } else if (inLink == 0 && !(text.length() <= 2 && DAY.matcher(text).matches() && inCell > 0)) {
                prose.append(text).append(' ');
            }
            if (inCell > 0 && text.length() < 20 && Character.isDigit(text.isEmpty() ? ' ' : text.charAt(0))) {
                particulars.append(text).append(' ');
            }
        }

        private void cross(Element element, int step) {
            if (Tags.isBlock(element)) {
                endLine();
            }
            inHeading += Tags.isHeading(element) || element.nameIs("caption") ? step : 0;
            inLink += element.nameIs("a") && element.hasAttr("href") ? step : 0;
            inCell += element.nameIs("td") || element.nameIs("dd") ? step : 0;
        }
    }
}
