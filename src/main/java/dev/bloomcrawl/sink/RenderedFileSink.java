package dev.bloomcrawl.sink;

import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.output.FileNames;
import dev.bloomcrawl.worker.PageResult;
import java.io.IOException;

/** Saves each rendered page under {@code rendered/} when bodies are kept, as its body alone would make an empty mirror. */
record RenderedFileSink(StagedFiles files) implements Sink {
    @Override
    public void stage(PageResult result) throws IOException {
        Body html = result.renderedHtml();
        if (html != null
                && result.hasBodyToKeep()
                && result.policy.settings.output().keepsBodies()) {
            result.page.renderedFile = files.add(result, FileNames.Kind.RENDERED, html.open());
        }
    }
}
