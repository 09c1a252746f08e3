package dev.bloomcrawl.core.crawldir;

import dev.bloomcrawl.base.disk.FileAlteredException;
import dev.bloomcrawl.base.disk.StaleStateException;
import dev.bloomcrawl.core.store.StoreException;
import dev.bloomcrawl.model.CrawlException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Turns the exception that ended a crawl into a message that names the cause and the remedy. */
public final class ErrorMessages {
    private ErrorMessages() {}

    public static CrawlException explained(Throwable thrown, Path directory) {
        Throwable cause = thrown instanceof UncheckedIOException unchecked ? unchecked.getCause() : thrown;
        return thrown instanceof CrawlException known ? known : new CrawlException(explain(cause, directory), thrown);
    }

    private static String explain(@Nullable Throwable cause, Path directory) {
        String message = cause == null ? "" : String.valueOf(cause.getMessage());
        if (cause instanceof FileAlteredException || cause instanceof StaleStateException) {
            return message;
        }
        if (cause instanceof OutOfMemoryError) {
            return "out of memory (" + message + "); nothing is lost: resume with a larger heap, as in JAVA_OPTS=-Xmx"
                    + (Runtime.getRuntime().maxMemory() >> 19) + "m, or with fewer threads";
        }
        if (!(cause instanceof IOException || cause instanceof StoreException)) {
            return "internal error (" + cause + "); nothing is lost, and crawl.log has the details";
        }
        if (message.contains("No space left") || message.contains("quota exceeded")) {
            return "the disk that holds " + directory + " is full; nothing is lost: make room, then run the crawl again"
                    + " with resume or crawl --resume";
        }
        if (cause instanceof StoreException
                && (message.contains("No such file")
                        || message.contains("checksum")
                        || message.contains("orrupt")
                        || message.contains("does not exist"))) {
            return "the state in " + directory + " is damaged (" + message + "); restore it, or start a new crawl";
        }
        if (cause instanceof AccessDeniedException) {
            return "permission denied on " + message + "; nothing is lost: run it as the owner of " + directory
                    + ", or use another directory";
        }
        return "I/O error in " + directory + ": " + message + "; nothing is lost: mend that, then resume";
    }
}
