package dev.bloomcrawl.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.output.FileNames;
import dev.bloomcrawl.output.PlainText;
import dev.bloomcrawl.worker.PageResult;
import java.io.ByteArrayInputStream;
import java.io.IOException;

/** Saves each page's Markdown under {@code markdown/}, for {@code output.markdown}. */
record MarkdownFileSink(StagedFiles files) implements Sink {
    @Override
    public void stage(PageResult result) throws IOException {
        String markdown = result.page.markdown;
        if (markdown != null && result.hasBodyToKeep()) {
            result.page.markdownFile = files.add(
                    result,
                    FileNames.Kind.MARKDOWN,
                    new ByteArrayInputStream(PlainText.wellFormed(markdown).getBytes(UTF_8)));
        }
    }
}
