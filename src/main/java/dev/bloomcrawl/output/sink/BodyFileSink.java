package dev.bloomcrawl.output.sink;

import dev.bloomcrawl.output.files.FileNames;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;

/** Saves each good response's body under {@code files/}, for {@code output.files}. */
record BodyFileSink(Sink.Context context, StagedFiles files) implements Sink {
    @Override
    public boolean wantsBodies() {
        return context.settings().output().files();
    }

    @Override
    public void stage(Visit visit) throws IOException {
        PageRecord page = visit.page();
        if (wantsBodies()
                && visit.hasBodyToKeep()
                && page.status() / 100 == 2
                && !page.has(Field.ERROR)
                && !page.challenge()) {
            visit.set(
                    Field.FILE,
                    files.add(
                            visit,
                            page.isHtml() ? FileNames.Kind.HTML : FileNames.Kind.OTHER,
                            visit.response.body().open()));
        }
    }
}
