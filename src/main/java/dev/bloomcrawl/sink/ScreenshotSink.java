package dev.bloomcrawl.sink;

import dev.bloomcrawl.output.FileNames;
import dev.bloomcrawl.worker.PageResult;
import java.io.ByteArrayInputStream;
import java.io.IOException;

/** Saves each rendered page's picture under {@code screenshots/}, for {@code render.screenshots}. */
record ScreenshotSink(StagedFiles files) implements Sink {
    @Override
    public void stage(PageResult result) throws IOException {
        byte[] picture = result.screenshot();
        if (picture != null && result.entry.kind().hasLine()) {
            result.page.screenshot = files.add(result, FileNames.Kind.SCREENSHOT, new ByteArrayInputStream(picture));
        }
    }
}
