package dev.bloomcrawl.worker;

import java.io.IOException;
import java.util.List;

/** Takes each page before it is committed. Called on worker threads. */
public interface PageOutput {
    /** Returns whether every body must be downloaded, and not only those that can hold links. */
    default boolean wantsBodies() {
        return false;
    }

    /**
     * Prepares what this output keeps of a page. It may fill in the page's record, and attach things to its commit.
     * Nothing may become visible yet, as the page can still be lost in a crash.
     */
    void stage(PageResult result) throws IOException;

    /** Returns an output that gives each page to several others, in order. */
    static PageOutput allOf(List<? extends PageOutput> outputs) {
        boolean wantsBodies = outputs.stream().anyMatch(PageOutput::wantsBodies);
        return new PageOutput() {
            @Override
            public boolean wantsBodies() {
                return wantsBodies;
            }

            @Override
            public void stage(PageResult result) throws IOException {
                for (PageOutput output : outputs) {
                    output.stage(result);
                }
            }
        };
    }
}
