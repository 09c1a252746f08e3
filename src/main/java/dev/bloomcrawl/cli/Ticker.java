package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.job.lists.ListProgress;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Shows how a job is going: as a live line, or as a plain line every ten seconds. */
final class Ticker implements AutoCloseable {
    private final Terminal terminal;
    private final boolean live;
    private final Supplier<String> text;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> ticks;

    Ticker(Terminal terminal, boolean live, Supplier<String> text) {
        this.terminal = terminal;
        this.live = live;
        this.text = text;
        long period = live ? 250 : 10_000;
        ticks = timer.scheduleAtFixedRate(this::show, period, period, TimeUnit.MILLISECONDS);
    }

    /** Shows a job that prints data, which a live line must not get mixed up with. */
    static Ticker of(Terminal terminal, ListProgress progress) {
        return new Ticker(
                terminal,
                terminal.isLive() && !StandardOutput.isTerminal(),
                () -> PlainText.oneLine(progress.step()) + ": " + Figures.count(progress.lines(), "line"));
    }

    private synchronized void show() {
        if (timer.isShutdown()) {
            return;
        }
        if (live) {
            terminal.progress(text.get());
        } else {
            terminal.line(text.get());
        }
    }

    @Override
    public synchronized void close() {
        ticks.cancel(false);
        timer.shutdown();
        if (live) {
            terminal.progress("");
        }
    }
}
