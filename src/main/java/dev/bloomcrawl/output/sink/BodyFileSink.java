package dev.bloomcrawl.output.sink;

import dev.bloomcrawl.output.files.FileNames;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import dev.bloomcrawl.pipeline.parse.DownloadName;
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
                && !visit.policy.isOffline
                && visit.hasBodyToKeep()
                && page.status() / 100 == 2
                && !page.has(Field.ERROR)
                && !page.challenge()) {
            visit.set(
                    Field.FILE,
                    files.add(
                            visit,
                            urlToName(visit),
                            page.isHtml() ? FileNames.Kind.HTML : FileNames.Kind.OTHER,
                            visit.response.body().open()));
        }
    }

    /** A download's name may hold the day's date. It keeps its file while its type stays, so that a later pass replaces that. */
    private static String urlToName(Visit visit) {
        String name = visit.page().text(Field.FILENAME);
        String earlier = name.isEmpty() ? "" : visit.earlierPage().text(Field.FILE);
        String named = FileNames.withName(visit.entry.url().toString(), name);
        return !earlier.isEmpty() && DownloadName.extensionOf(earlier).equals(DownloadName.extensionOf(name))
                ? named.substring(0, named.lastIndexOf('/')) + earlier.substring(earlier.lastIndexOf('/'))
                : named;
    }
}
