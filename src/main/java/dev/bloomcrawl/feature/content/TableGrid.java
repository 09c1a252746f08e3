package dev.bloomcrawl.feature.content;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** A table of data, laid on a grid. A cell that spans several stands in the first, and null in the others. */
record TableGrid(List<List<@Nullable Element>> rows, int columns) {
    private static final int MAX_COLUMNS = 64;
    private static final Set<String> SIGNS_OF_LAYOUT = Set.of("table", "h1", "h2", "h3", "pre");

    /** Returns null for a table that only arranges the page, or that Markdown could not hold. */
    static @Nullable TableGrid of(Element table) {
        if (table.attr("role").equals("presentation")
                || table.stream().skip(1).anyMatch(inner -> SIGNS_OF_LAYOUT.contains(inner.normalName()))) {
            return null;
        }
        List<List<@Nullable Element>> rows = new ArrayList<>();
        int[] coveredUntilRow = new int[MAX_COLUMNS + 1];
        int columns = 0;
        boolean anyText = false;
        for (Element row : table.getElementsByTag("tr")) {
            List<@Nullable Element> cells = new ArrayList<>();
            for (Element cell : row.children()) {
                if (!cell.nameIs("td") && !cell.nameIs("th")) {
                    continue;
                }
                while (coveredUntilRow[cells.size()] > rows.size()) {
                    cells.add(null);
                }
                if (cells.size() == MAX_COLUMNS) {
                    return null;
                }
                // A last cell often spans more columns than there are.
                columns = Math.max(columns, cells.size() + 1);
                anyText |= cell.childNodeSize() > 0;
                int width = Math.min(span(cell, "colspan"), MAX_COLUMNS - cells.size());
                Arrays.fill(coveredUntilRow, cells.size(), cells.size() + width, rows.size() + span(cell, "rowspan"));
                cells.add(cell);
                cells.addAll(Collections.nCopies(width - 1, null));
            }
            rows.add(cells);
        }
        // One column is a box around the page, unless it has a heading.
        return (!anyText || (columns == 1 && table.selectFirst("thead") == null)) ? null : new TableGrid(rows, columns);
    }

    String write(InlineWriter inline, boolean markdown) {
        StringJoiner lines = new StringJoiner("\n");
        String rule = "|" + " --- |".repeat(columns);
        boolean headed = rows.get(0).stream()
                .allMatch(cell -> cell == null || cell.nameIs("th") || cell.closest("thead") != null);
        if (markdown && !headed) {
            lines.add("|" + "  |".repeat(columns)).add(rule);
        }
        for (int y = 0; y < rows.size(); y++) {
            List<@Nullable Element> row = rows.get(y);
            StringJoiner line = markdown ? new StringJoiner(" | ", "| ", " |") : new StringJoiner("\t");
            // Only the heading must have every column.
            for (int x = 0; x < (y == 0 ? columns : Math.min(columns, row.size())); x++) {
                Element cell = x < row.size() ? row.get(x) : null;
                String text = cell == null ? "" : inline.lineOf(cell);
                line.add(markdown ? text.replace("|", "\\|") : text);
            }
            lines.add(line.toString());
            if (markdown && headed && y == 0) {
                lines.add(rule);
            }
        }
        return lines.toString();
    }

    private static int span(Element cell, String attribute) {
        String span = cell.attr(attribute).strip();
        return !span.isEmpty() && span.matches("[1-9]\\d{0,3}") ? Integer.parseInt(span) : 1;
    }
}
