package dev.bloomcrawl.output.export;

import dev.bloomcrawl.base.text.Figures;
import java.io.IOException;
import java.io.Writer;

/** The URL of each page that the site has, one a line. */
public final class UrlsExport implements TextExport {
    @Override
    public String write(Source source, Writer out) throws IOException {
        return Figures.count(
                source.forEachPage(
                        page -> page.own()
                                        && page.forward().isEmpty()
                                        && !page.saved().isEmpty()
                                        && source.records().wasLinkedTo(page.url())
                                ? null
                                : page.omissions().fromArchives(),
                        page -> {
                            out.write(page.address() + "\n");
                            return 1;
                        }),
                "URL");
    }
}
