package dev.bloomcrawl.output.sink;

import dev.bloomcrawl.output.files.FileNames;
import dev.bloomcrawl.pipeline.RenderedPage;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import java.io.ByteArrayInputStream;
import java.io.IOException;

/** Saves each rendered page's picture under {@code screenshots/}, for {@code render.screenshots}. */
record ScreenshotSink(StagedFiles files) implements Sink {
    @Override
    public void stage(Visit visit) throws IOException {
        RenderedPage rendered = visit.rendered();
        RenderedPage.Screenshot picture = rendered == null ? null : rendered.screenshot();
        if (picture != null && visit.entry.kind().hasLine()) {
            visit.set(
                    Field.SCREENSHOT,
                    files.add(visit, FileNames.Kind.SCREENSHOT, new ByteArrayInputStream(picture.png())));
        }
    }
}
