package dev.bloomcrawl.feature.content;

import com.dynatrace.hash4j.hashing.HashStream64;
import dev.bloomcrawl.base.system.CharBudget;
import dev.bloomcrawl.base.text.Stamps;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeVisitor;
import org.jspecify.annotations.Nullable;

/** Sorts a page's main content into the parts of a {@link MainText}. A line is the text of one block. */
final class MainTextReader implements NodeVisitor {
    /** A shorter line is more likely a label and its value than running text. */
    private static final int WORDS_OF_A_PARAGRAPH = 25;

    /** A page with this many cells that count up by one shows a month. */
    private static final int DAYS_OF_A_GRID = 20;

    private static final Pattern DAY = Pattern.compile("[0-3]?[0-9]");
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final Set<String> DATA = Set.of("td", "dd", "pre");

    private final HtmlPage page;
    private final CharBudget budget;
    private final HashStream64 particulars = MainText.newHash();
    private final HashStream64 prose = MainText.newHash();
    private final HashStream64 labels = MainText.newHash();
    private final HashStream64 days = MainText.newHash();
    private final HashStream64 media = MainText.newHash();
    private final StringBuilder paragraphs = new StringBuilder();
    private final List<MainText.Link> links = new ArrayList<>();
    private final Set<String> references = new HashSet<>();

    private final StringBuilder line = new StringBuilder();
    private final StringBuilder lineProse = new StringBuilder();
    private final StringBuilder lineLabels = new StringBuilder();

    /** The block of the line has ended. The line waits for the next text, as the last one is judged apart. */
    private boolean lineEnded;

    private boolean lineIsHeading;
    private boolean lineIsData;
    private boolean lineIsMarkedContent;

    private int openHeadings;
    private int openLinks;
    private int openData;
    private int openContent;

    private int words;
    private boolean hasHeadings;
    private int lastDay;
    private int daysInOrder;

    private MainTextReader(HtmlPage page, CharBudget budget) {
        this.page = page;
        this.budget = budget;
    }

    /** Takes the roots that are left after pruning. The user's fields count too, as a copy's are not kept. */
    static MainText read(
            HtmlPage page,
            List<Element> roots,
            Details details,
            @Nullable Map<String, Object> fields,
            CharBudget budget) {
        MainTextReader reader = new MainTextReader(page, budget);
        reader.particulars.putLong(details.figures.getAsLong()).putString(String.valueOf(fields));
        details.links.forEach(reader::addLink);
        for (Element root : roots) {
            root.traverse(reader);
            reader.lineEnded = true;
        }
        reader.addLine(true);
        if (reader.daysInOrder < DAYS_OF_A_GRID) {
            reader.prose.putLong(reader.days.getAsLong());
        }
        return new MainText(
                reader.particulars.getAsLong(),
                reader.paragraphs.toString(),
                MainText.saysTooLittle(reader.words),
                reader.hasHeadings,
                reader.prose.getAsLong(),
                reader.labels.getAsLong(),
                reader.media.putLong(details.media.getAsLong()).getAsLong(),
                reader.links);
    }

    @Override
    public void head(Node node, int depth) {
        if (node instanceof TextNode text && !text.isBlank()) {
            addText(text.text().strip());
        } else if (node instanceof Element element) {
            Media.add(page, element, media);
            if (isLink(element)) {
                addLink(element.attr("href").strip());
            }
            cross(element, 1);
        }
    }

    @Override
    public void tail(Node node, int depth) {
        if (node instanceof Element element) {
            cross(element, -1);
        }
    }

    private void addLink(String reference) {
        if (!references.add(reference)) {
            return;
        }
        WebUrl target = budget.isSpent() ? null : page.resolve(reference);
        if (target == null) {
            // An address for mail or a telephone leads somewhere too.
            particulars.putString(reference);
        } else if (!reference.startsWith("#")) {
            budget.spend(target.toString().length());
            links.add(new MainText.Link(target, reference));
        }
    }

    private void addText(String text) {
        if (lineEnded) {
            addLine(false);
        }
        lineIsHeading = openHeadings > 0;
        lineIsData = openData > 0;
        lineIsMarkedContent = openContent > 0;
        line.append(text).append(' ');
        if (openHeadings > 0 || openLinks > 0) {
            lineLabels.append(text).append(' ');
        } else if (lineIsData && text.length() <= 2 && DAY.matcher(text).matches()) {
            int day = Integer.parseInt(text);
            daysInOrder += day == lastDay + 1 ? 1 : 0;
            lastDay = day;
            days.putInt(day);
        } else {
            lineProse.append(text).append(' ');
        }
    }

    private void addLine(boolean isLast) {
        String whole = line.toString().strip();
        String text = lineIsHeading || lineIsData ? whole : Stamps.strip(whole, isLast && !lineIsMarkedContent);
        if (!text.isEmpty()) {
            int count = MainText.wordsIn(text);
            boolean isParagraph =
                    count >= WORDS_OF_A_PARAGRAPH && !lineIsHeading && !lineIsData && !Stamps.hasFigure(text);
            // A paragraph leaves its place in the particulars, so that one more paragraph makes another page.
            particulars.putString(isParagraph ? "" : text);
            if (isParagraph) {
                paragraphs.append(text).append('\n');
            }
            prose.putChars(text.length() < whole.length() ? text : lineProse);
            if (!lineLabels.isEmpty()) {
                labels.putString(
                        DIGITS.matcher(lineLabels).replaceAll("").strip().toLowerCase(Locale.ROOT));
            }
            words += count;
            hasHeadings |= lineIsHeading;
        }
        line.setLength(0);
        lineProse.setLength(0);
        lineLabels.setLength(0);
        lineEnded = false;
    }

    private void cross(Element element, int step) {
        lineEnded |= Tags.isBlock(element);
        openHeadings += Tags.isHeading(element) || element.nameIs("caption") ? step : 0;
        openLinks += isLink(element) ? step : 0;
        openData += DATA.contains(element.normalName()) ? step : 0;
        openContent += element.nameIs("main") || element.nameIs("article") ? step : 0;
    }

    private static boolean isLink(Element element) {
        return (element.nameIs("a") || element.nameIs("area")) && element.hasAttr("href");
    }
}
