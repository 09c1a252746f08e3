package dev.bloomcrawl.job.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;

/** Starts threads, and reports any exception or error that ends one. */
public final class WorkerThreads {
    interface Work {
        void run() throws Exception;
    }

    private static final ThreadFactory THREADS = lightestThreads();

    private final List<Thread> threads = new ArrayList<>();
    private final Consumer<Throwable> onFailure;

    WorkerThreads(Consumer<Throwable> onFailure) {
        this.onFailure = onFailure;
    }

    void start(String name, Work work) {
        Thread thread = thread(name, () -> {
            try {
                work.run();
            } catch (Exception | Error e) {
                onFailure.accept(e);
            }
        });
        threads.add(thread);
        thread.start();
    }

    public static Thread thread(String name, Runnable work) {
        Thread thread = THREADS.newThread(work);
        thread.setName(name);
        // One that is stuck must not keep the process alive.
        thread.setDaemon(true);
        return thread;
    }

    /** Virtual threads, from the release on in which a monitor no longer pins one to its carrier. */
    private static ThreadFactory lightestThreads() {
        if (Runtime.version().feature() < 24) {
            return Thread::new;
        }
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            return (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(builder);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java should have virtual threads", e);
        }
    }

    /** Waits for a time at most, and returns whether all have ended. */
    boolean awaitEnd(Duration longest) throws InterruptedException {
        long deadline = System.nanoTime() + longest.toNanos();
        for (Thread thread : threads) {
            thread.join(Math.max(1, (deadline - System.nanoTime()) / 1_000_000));
            if (thread.isAlive()) {
                return false;
            }
        }
        return true;
    }
}
