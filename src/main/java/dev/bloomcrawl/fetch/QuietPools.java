package dev.bloomcrawl.fetch;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import okhttp3.ConnectionPool;
import okhttp3.internal.concurrent.TaskRunner;
import okhttp3.internal.connection.ConnectionListener;

/**
 * Connection pools that leave it to their owner to close idle connections. An ordinary pool wakes OkHttp's cleaner
 * after every call, which then looks through all pools under one lock. This is the only use of OkHttp's internals.
 */
final class QuietPools implements TaskRunner.Backend {
    private static final QuietPools NEVER_RUNS = new QuietPools();
    private static final Logger UNUSED_LOG = Logger.getLogger(TaskRunner.class.getName());

    private QuietPools() {}

    static ConnectionPool create(int connections, Duration keepAlive) {
        return new ConnectionPool(
                connections,
                keepAlive.toSeconds(),
                TimeUnit.SECONDS,
                new TaskRunner(NEVER_RUNS, UNUSED_LOG),
                ConnectionListener.Companion.getNONE());
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public <T> BlockingQueue<T> decorate(BlockingQueue<T> queue) {
        return queue;
    }

    @Override
    public void execute(TaskRunner runner, Runnable cleaner) {}

    @Override
    public void coordinatorNotify(TaskRunner runner) {}

    @Override
    public void coordinatorWait(TaskRunner runner, long nanos) {}
}
