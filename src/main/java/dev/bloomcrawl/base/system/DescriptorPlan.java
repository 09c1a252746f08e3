package dev.bloomcrawl.base.system;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Divides the process's file descriptors, so that sockets never take those that the store and the outputs need.
 *
 * @param requests how many may be in flight at once
 * @param pooledConnections how many connections may be kept open for reuse
 */
public record DescriptorPlan(int requests, int pooledConnections) {
    private static final Logger LOG = LoggerFactory.getLogger(DescriptorPlan.class);

    /** For the outputs, the log, the checkpoint and the live page. */
    private static final int RESERVED = 32;

    private static final @Nullable UnixOperatingSystemMXBean UNIX =
            ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix ? unix : null;

    /** Plans for as many of the wanted requests at once as this process's limit allows. */
    public static DescriptorPlan ofThisProcess(int threads) {
        DescriptorPlan plan =
                of(threads, limit() - (UNIX == null ? 0 : UNIX.getOpenFileDescriptorCount()) - storeFiles());
        if (plan.requests < threads) {
            LOG.warn(
                    "this process may open only {} files, so it makes {} requests at once and not {}; raise the limit with ulimit -n",
                    limit(),
                    plan.requests,
                    threads);
        }
        return plan;
    }

    /** Returns how many files a store may keep open. */
    public static int storeFiles() {
        return (int) Math.max(20, Math.min(256, limit() / 8));
    }

    /** A request needs its socket, and at times a file for its body. The connection pool gets what is left. */
    static DescriptorPlan of(int threads, long free) {
        long usable = free - RESERVED;
        long requests = Math.max(1, Math.min(threads, usable / 3));
        return new DescriptorPlan((int) requests, (int)
                Math.max(1, Math.min(1024 + 3 * requests, usable - 2 * requests)));
    }

    private static long limit() {
        long limit = UNIX == null ? -1 : UNIX.getMaxFileDescriptorCount();
        return limit > 0 ? limit : Integer.MAX_VALUE;
    }
}
