package dev.bloomcrawl.output.sink;

import dev.bloomcrawl.output.files.FileNames;
import dev.bloomcrawl.pipeline.RenderedPage;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import java.io.IOException;

/** Saves each rendered page under {@code rendered/} when bodies are kept, as its body alone would make an empty mirror. */
record RenderedFileSink(StagedFiles files) implements Sink {
    @Override
    public void stage(Visit visit) throws IOException {
        RenderedPage rendered = visit.rendered();
        if (rendered != null
                && visit.hasBodyToKeep()
                && visit.policy.settings.output().keepsBodies()) {
            visit.set(
                    Field.RENDERED_FILE,
                    files.add(visit, FileNames.Kind.RENDERED, rendered.html().open()));
        }
    }
}
