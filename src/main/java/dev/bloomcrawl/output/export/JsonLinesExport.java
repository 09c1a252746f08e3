package dev.bloomcrawl.output.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.pipeline.page.PageCodec;
import java.io.IOException;
import java.io.Writer;

/** Each URL's current line. */
public final class JsonLinesExport implements TextExport {
    @Override
    public String write(Source source, Writer out) throws IOException {
        return Figures.count(
                source.forEachPage(page -> null, page -> {
                    out.write(new String(PageCodec.toLine(page.record()), UTF_8));
                    return 1;
                }),
                "URL");
    }
}
