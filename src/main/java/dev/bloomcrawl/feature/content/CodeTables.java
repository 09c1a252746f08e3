package dev.bloomcrawl.feature.content;

import java.util.Objects;
import org.jsoup.nodes.Element;

/** Turns a table with one line of code in each row, as forges show a file or a diff, into a block of code. */
final class CodeTables {
    private CodeTables() {}

    static void rewrite(Element table) {
        Element body = table.firstElementChild();
        while (body != null && !body.nameIs("tbody")) {
            body = body.nextElementSibling();
        }
        if (body == null
                || body.childrenSize() == 0
                || table.parent() == null
                || !body.children().stream().allMatch(CodeTables::isLine)) {
            return;
        }
        Element pre = new Element("pre").attr("class", table.className());
        for (Element row : body.children()) {
            CodeBlock line = CodeBlock.of(Objects.requireNonNull(row.lastElementChild()));
            pre.appendElement("span").attr("class", row.className()).appendText(line.code());
            pre.appendText("\n");
        }
        table.replaceWith(pre);
    }

    /** A row has cells for numbers and marks, which a style sheet may fill, and then one that its class calls code. */
    private static boolean isLine(Element row) {
        Element last = row.lastElementChild();
        if (last == null
                || row.childrenSize() < 2
                || !Tags.hasClassWord(last, "code", "line", "source")
                || last.selectFirst("pre") != null) {
            return false;
        }
        Element first = row.child(0);
        return (first.hasAttr("data-line-number")
                        || Tags.hasClassWord(first, "num", "number", "numbers", "lineno", "linenos", "gutter"))
                && row.children().subList(0, row.childrenSize() - 1).stream()
                        .allMatch(cell -> cell.text().matches("[-+\\d ]*"));
    }
}
