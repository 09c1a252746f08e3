package dev.bloomcrawl.cli;

import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Ctrl-C and SIGTERM: the first asks the crawl to stop, and a second ends the process at once, which is as safe. */
final class Signals {
    private final Terminal terminal;
    private final AtomicInteger status = new AtomicInteger();
    private volatile @Nullable Runnable stop;
    private final String ifEarly;

    private Signals(Terminal terminal, String ifEarly) {
        this.terminal = terminal;
        this.ifEarly = ifEarly;
    }

    /**
     * Starts to handle them. A shutdown hook could not hear a second signal. The API is reached by reflection because
     * javac warns of it.
     *
     * @param ifEarly said before the process ends at once, if a signal comes before {@link #stopBy}
     */
    static Signals handle(Terminal terminal, String ifEarly) {
        Signals signals = new Signals(terminal, ifEarly);
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            for (Map.Entry<String, Integer> kind :
                    Map.of("INT", 130, "TERM", 143).entrySet()) {
                Object proxy = Proxy.newProxyInstance(
                        Signals.class.getClassLoader(), new Class<?>[] {handler}, (self, method, arguments) -> {
                            signals.received(kind.getValue());
                            return null;
                        });
                signal.getMethod("handle", signal, handler)
                        .invoke(null, signal.getConstructor(String.class).newInstance(kind.getKey()), proxy);
            }
        } catch (ReflectiveOperationException e) {
            terminal.warning("signals cannot be handled here, so Ctrl-C leaves at once; nothing will be lost");
        }
        return signals;
    }

    /** From now on the first signal runs this. */
    void stopBy(Runnable action) {
        stop = action;
    }

    /** Returns the exit status that the first signal calls for, or zero if none came. */
    int exitStatus() {
        return status.get();
    }

    private void received(int exitStatus) {
        Runnable action = stop;
        if (action == null) {
            terminal.line(ifEarly);
            Runtime.getRuntime().halt(exitStatus);
        } else if (status.compareAndSet(0, exitStatus)) {
            terminal.line("Stopping: finishing the requests in flight. Press Ctrl-C again to leave at once.");
            action.run();
        } else {
            terminal.line("Leaving at once; nothing is lost, and resume carries on.");
            Runtime.getRuntime().halt(exitStatus);
        }
    }
}
