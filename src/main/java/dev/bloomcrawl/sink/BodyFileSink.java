package dev.bloomcrawl.sink;

import dev.bloomcrawl.output.FileNames;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.worker.PageResult;
import java.io.IOException;

/** Saves each good response's body under {@code files/}, for {@code output.files}. */
record BodyFileSink(Sink.Context context, StagedFiles files) implements Sink {
    @Override
    public boolean wantsBodies() {
        return context.settings().output().files();
    }

    @Override
    public void stage(PageResult result) throws IOException {
        PageRecord page = result.page;
        if (wantsBodies()
                && result.hasBodyToKeep()
                && page.status / 100 == 2
                && page.error == null
                && !page.challenge) {
            page.file = files.add(
                    result,
                    page.charset != null ? FileNames.Kind.HTML : FileNames.Kind.OTHER,
                    result.response.body().open());
        }
    }
}
