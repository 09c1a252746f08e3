package dev.bloomcrawl.output.export;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.MarkdownText;
import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.output.site.SiteEntry;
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
        SiteEntry home = seed.isEmpty() ? null : source.site().pageAt(seed);
        String title = home == null ? "" : home.record().title();
        Object description = home == null ? null : home.record().metadata().get("description");
        out.append("# ")
                .append(line(title.isEmpty() ? seed : title))
                // Parsers of the format need a line between the title and the first section.
                .append("\n\n> ")
                .append(line(description == null ? "The pages of " + seed : description.toString()))
                .append(full ? "\n" : "\n\n## Pages\n\n");
        return Figures.count(
                source.forEachPage(
                        page -> full
                                ? Export.fromMarkdown(page)
                                : page.omissions().fromLists(),
                        page -> {
                            out.write(full ? content(page) : entry(page));
                            return 1;
                        }),
                "page");
    }

    private static String entry(SiteEntry page) {
        Object description = page.record().metadata().get("description");
        return "- " + link(page) + (description == null ? "" : ": " + line(description.toString())) + "\n";
    }

    private static String content(SiteEntry page) {
        return "\n---\n\nSource: " + link(page) + "\n\n" + page.record().markdown();
    }

    /** Parsers of the format end a title at its first closing bracket, escaped or not. */
    private static String link(SiteEntry page) {
        String title =
                page.record().title().isEmpty() ? page.address() : page.record().title();
        return "[" + line(title.replace('[', '(').replace(']', ')')) + "]("
                + page.address().replace("(", "%28").replace(")", "%29").replace("\\", "%5C") + ")";
    }

    private static String line(String text) {
        return MarkdownText.escape(PlainText.oneLine(text));
    }
}
