package dev.bloomcrawl.export;

import dev.bloomcrawl.extract.MarkdownText;
import dev.bloomcrawl.inspect.CurrentPage;
import dev.bloomcrawl.output.Figures;
import dev.bloomcrawl.output.PageLine;
import dev.bloomcrawl.output.PlainText;
import java.io.IOException;
import java.io.Writer;

/**
 * An {@code llms.txt}: a list of the live, indexable pages.
 *
 * @param full with each page's Markdown, in place of the list
 */
public record LlmsExport(boolean full) implements TextExport {
    @Override
    public void check(Source source) throws IOException {
        if (full) {
            Export.requireMarkdown(source);
        }
    }

    @Override
    public String write(Source source, Writer out) throws IOException {
        String seed = source.records().firstSeed();
        PageLine home = seed.isEmpty() ? null : source.records().page(seed);
        String name = home != null && home.title() != null ? home.title() : seed;
        out.append("# ").append(line(name)).append(full ? "\n" : "\n\n## Pages\n\n");
        return Figures.count(
                Export.forEachPage(source, page -> {
                    if (page.isIndexable()) {
                        out.write(full ? content(page) : entry(page));
                    }
                    return page.isIndexable() ? 1 : 0;
                }),
                "page");
    }

    private static String entry(CurrentPage page) {
        Object description = page.object("metadata").get("description");
        return "- " + link(page) + (description == null ? "" : ": " + line(description.toString())) + "\n";
    }

    private static String content(CurrentPage page) {
        return "\n---\n\nSource: " + link(page) + "\n\n" + page.text("markdown");
    }

    private static String link(CurrentPage page) {
        String title = page.text("title");
        return "[" + line(title.isEmpty() ? page.url() : title) + "]("
                + page.url().replace("(", "%28").replace(")", "%29").replace("\\", "%5C") + ")";
    }

    private static String line(String text) {
        return MarkdownText.escape(PlainText.oneLine(text));
    }
}
