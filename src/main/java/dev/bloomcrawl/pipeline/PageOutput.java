package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Takes each page before it is committed. Called on worker threads. */
public interface PageOutput {
    /** Returns whether every body must be downloaded, and not only those that can hold links. */
    default boolean wantsBodies() {
        return false;
    }

    /**
     * Prepares what this output keeps of a page. It may add the name of a file to the page, and attach things to its commit.
     * Nothing may become visible yet, as the page can still be lost in a crash.
     */
    void stage(Visit visit) throws IOException;

    /** Prepares what this output keeps of a response that a rendered page asked for, and passes it to {@code commit}. */
    default void stageResource(WebUrl url, FetchResult response, Consumer<Commit.Attachment> commit)
            throws IOException {}

    /** Returns the committed line at an offset, or one without fields if this output does not keep lines. */
    default PageRecord lineAt(long offset) {
        return PageRecord.NONE;
    }

    /** Returns an output that gives each page to several others, in order. */
    static PageOutput allOf(List<? extends PageOutput> outputs) {
        boolean wantsBodies = outputs.stream().anyMatch(PageOutput::wantsBodies);
        return new PageOutput() {
            @Override
            public boolean wantsBodies() {
                return wantsBodies;
            }

            @Override
            public PageRecord lineAt(long offset) {
                return outputs.stream()
                        .map(output -> output.lineAt(offset))
                        .filter(line -> line.has(Field.URL))
                        .findFirst()
                        .orElse(PageRecord.NONE);
            }

            @Override
            public void stage(Visit visit) throws IOException {
                for (PageOutput output : outputs) {
                    output.stage(visit);
                }
            }

            @Override
            public void stageResource(WebUrl url, FetchResult response, Consumer<Commit.Attachment> commit)
                    throws IOException {
                for (PageOutput output : outputs) {
                    output.stageResource(url, response, commit);
                }
            }
        };
    }
}
