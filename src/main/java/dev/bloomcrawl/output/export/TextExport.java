package dev.bloomcrawl.output.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;

/** An export that is text, in UTF-8. */
public interface TextExport extends Export {
    /** Writes it, and returns what it wrote in a few words. */
    String write(Source source, Writer out) throws IOException;

    @Override
    default String write(Source source, OutputStream bytes) throws IOException {
        Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8), 1 << 16);
        String written = write(source, out);
        out.flush();
        return written;
    }
}
