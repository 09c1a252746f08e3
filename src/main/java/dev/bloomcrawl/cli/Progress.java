package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.core.store.Totals.Gauge;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.function.Supplier;

/** Formats a running crawl's progress as one line. For one thread. */
final class Progress {
    private record Sample(long nanos, long pages) {}

    private final Supplier<Totals> source;
    private final int samplesKept;
    private final Deque<Sample> samples = new ArrayDeque<>();

    private Progress(Supplier<Totals> source, int samplesKept) {
        this.source = source;
        this.samplesKept = samplesKept;
        samples.add(new Sample(System.nanoTime(), source.get().get(Count.PAGES)));
    }

    static Ticker show(Terminal terminal, Supplier<Totals> source) {
        return new Ticker(terminal, terminal.isLive(), new Progress(source, terminal.isLive() ? 12 : 0)::line);
    }

    private String line() {
        Totals totals = source.get();
        Sample now = new Sample(System.nanoTime(), totals.get(Count.PAGES));
        Sample then = samples.size() > samplesKept ? samples.remove() : samples.element();
        samples.add(now);
        return describe(totals, (now.pages() - then.pages()) * 1e9 / (now.nanos() - then.nanos()));
    }

    /** Its words and counts are the summary's. */
    static String describe(Totals totals, double rate) {
        return String.format(
                Locale.ROOT,
                "%,d done  %,d queued  %s pages/s  %,d failed  %,d with 4xx  %,d known links%s",
                totals.get(Count.PAGES),
                totals.queued(),
                Figures.rate(rate),
                totals.failed(),
                totals.get(Count.STATUS_4XX),
                totals.get(Count.DUPLICATES),
                totals.get(Gauge.EXPECTED_LOST) > 0
                        ? "  filter " + Figures.percent(totals.get(Gauge.FILTER_FILL))
                        : "");
    }
}
