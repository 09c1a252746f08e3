package dev.bloomcrawl.cli;

import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Ctrl-C and SIGTERM: the first asks the crawl to stop, and a second ends the process at once, which is as safe. */
final class Signals {
    private final Terminal terminal;
    private final AtomicInteger status = new AtomicInteger();
    private final Runnable stop;

    private Signals(Terminal terminal, Runnable stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    /** A shutdown hook could not hear a second signal. The API is reached by reflection because javac warns of it. */
    static Signals handle(Terminal terminal, Runnable stop) {
        Signals signals = new Signals(terminal, stop);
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

    /** Returns the exit status that the first signal calls for, or zero if none came. */
    int exitStatus() {
        return status.get();
    }

    private void received(int exitStatus) {
        if (status.compareAndSet(0, exitStatus)) {
            terminal.line("Stopping: finishing the requests in flight. Press Ctrl-C again to leave at once.");
            stop.run();
        } else {
            terminal.line("Leaving at once; nothing is lost, and resume carries on.");
            Runtime.getRuntime().halt(exitStatus);
        }
    }
}
