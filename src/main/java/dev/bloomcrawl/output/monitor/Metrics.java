package dev.bloomcrawl.output.monitor;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** A crawl for Prometheus. Every name is a promise, and every label has a fixed set of values. For one thread. */
final class Metrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    /** One scrape reads one commit. */
    private Totals totals = new Totals();

    private long parked;

    Metrics(RequestActivity activity) {
        counter("pages", "Lines written in this pass", Count.PAGES);
        counter("errors", "Lines with an error", Count.ERRORS);
        counter("retries", "Requests that were made again", Count.RETRIES);
        counter("duplicates", "Links to URLs already seen", Count.DUPLICATES);
        counter("body.bytes", "Decoded bytes of bodies", Count.BODY_BYTES);
        Map.of("2xx", Count.STATUS_2XX, "3xx", Count.STATUS_3XX, "4xx", Count.STATUS_4XX, "5xx", Count.STATUS_5XX)
                .forEach((status, count) ->
                        counter("responses", "Lines by class of status", () -> totals.get(count), "status", status));
        for (SkipReason reason : SkipReason.values()) {
            counter(
                    "skipped",
                    "Links that a rule kept out",
                    () -> totals.skipped(reason),
                    "reason",
                    reason.name().toLowerCase(Locale.ROOT));
        }
        gauge("queued", "URLs that wait or are in flight", () -> totals.queued());
        gauge("parked.hosts", "Origins that are parked", () -> parked);
        gauge("filter.urls", "URLs in the filter", () -> totals.get(Count.ADMITTED));
        gauge("filter.bytes", "Size of the filter", () -> totals.get(Count.FILTER_BYTES));
        gauge("filter.fill", "Share of the filter's bits that are set", () -> totals.get(Totals.Gauge.FILTER_FILL));
        gauge("filter.false.positive.rate", "The filter's present rate", () -> totals.get(Totals.Gauge.FILTER_RATE));
        gauge("checkpoint.age.seconds", "Time since the last checkpoint; NaN before the first", this::checkpointAge);
        FunctionTimer.builder(
                        "bloomcrawl.requests",
                        activity,
                        RequestActivity::requests,
                        RequestActivity::millis,
                        TimeUnit.MILLISECONDS)
                .description("This run's requests and their time")
                .register(registry);
    }

    String scrape(CrawlStatus status) {
        totals = status.totals();
        parked = status.parked().count();
        return registry.scrape();
    }

    private double checkpointAge() {
        long written = totals.get(Count.CHECKPOINT_EPOCH_MILLIS);
        return written == 0 ? Double.NaN : (System.currentTimeMillis() - written) / 1000.0;
    }

    private void counter(String name, String help, Count count) {
        counter(name, help, () -> totals.get(count));
    }

    private void counter(String name, String help, LongSupplier value, String... labels) {
        // Micrometer holds the object weakly, so it must be one that lives on.
        FunctionCounter.builder("bloomcrawl." + name, this, self -> (double) value.getAsLong())
                .description(help)
                .tags(labels)
                .register(registry);
    }

    private void gauge(String name, String help, Supplier<Number> value) {
        Gauge.builder("bloomcrawl." + name, value).description(help).register(registry);
    }
}
