package dev.bloomcrawl.base.disk;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The files of a crawl hold more than its store knows of, and more than a crash can leave. Going on would destroy it. */
public final class StaleStateException extends IOException {
    private static final long serialVersionUID = 1L;

    /** Takes what the user must do to go on from the older state. */
    public StaleStateException(List<String> steps) {
        super(
                "the crawl's state is older than its outputs, as when state/db is copied without its *.log files or from an"
                        + " earlier backup; nothing was changed. Restore all of state/ from the same moment as the outputs. Or, to"
                        + " go on from the older state and fetch the rest again, " + String.join("; ", steps));
    }

    /** Returns the step that brings a file back to its committed length. */
    public static String cutting(Path file, long length) {
        return "keep a copy of " + file + " and cut it to its first " + length + " bytes (truncate -s " + length + ")";
    }
}
