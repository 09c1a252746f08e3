package dev.bloomcrawl.cli;

import dev.bloomcrawl.store.Totals;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.store.Totals.Gauge;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Shows a running crawl: as a live line on a terminal, and otherwise as a plain line every ten seconds. */
final class Progress implements AutoCloseable {
    private record Sample(long nanos, long pages) {}

    private final Terminal terminal;
    private final Supplier<Totals> source;
    private final Deque<Sample> samples = new ArrayDeque<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> ticks;

    Progress(Terminal terminal, Supplier<Totals> source) {
        this.terminal = terminal;
        this.source = source;
        samples.add(new Sample(System.nanoTime(), source.get().get(Count.PAGES)));
        long period = terminal.isLive() ? 250 : 10_000;
        ticks = timer.scheduleAtFixedRate(this::show, period, period, TimeUnit.MILLISECONDS);
    }

    private synchronized void show() {
        if (timer.isShutdown()) {
            return;
        }
        Totals totals = source.get();
        Sample now = new Sample(System.nanoTime(), totals.get(Count.PAGES));
        Sample then = samples.size() > (terminal.isLive() ? 12 : 0) ? samples.remove() : samples.element();
        samples.add(now);
        String line = String.format(
                Locale.ROOT,
                "%,d done  %,d queued  %s pages/s  %,d errors  %,d duplicates  filter %s",
                now.pages(),
                totals.queued(),
                Figures.rate((now.pages() - then.pages()) * 1e9 / (now.nanos() - then.nanos())),
                totals.get(Count.ERRORS) + totals.get(Count.STATUS_4XX) + totals.get(Count.STATUS_5XX),
                totals.get(Count.DUPLICATES),
                Figures.percent(totals.get(Gauge.FILTER_FILL)));
        if (terminal.isLive()) {
            terminal.progress(line);
        } else {
            terminal.line(line);
        }
    }

    @Override
    public synchronized void close() {
        ticks.cancel(false);
        timer.shutdown();
        if (terminal.isLive()) {
            terminal.progress("");
        }
    }
}
