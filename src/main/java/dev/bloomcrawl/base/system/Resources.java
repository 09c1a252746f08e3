package dev.bloomcrawl.base.system;

import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Things that are closed together, the last one first. For one thread. */
public final class Resources implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Resources.class);

    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    public <T extends AutoCloseable> T own(T resource) {
        open.push(resource);
        return resource;
    }

    /** A failure is only logged, so all that counts must have been synced before. */
    @Override
    public void close() {
        while (!open.isEmpty()) {
            try {
                open.pop().close();
            } catch (Exception e) {
                LOG.info("could not close a resource", e);
            }
        }
    }
}
