package dev.bloomcrawl.output.monitor;

import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.core.store.Totals.Gauge;
import dev.bloomcrawl.model.Change;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import java.time.Instant;
import java.util.Locale;
import tools.jackson.core.JsonGenerator;

/** A crawl's status for programs. Every name here is a promise. */
public final class StatusJson {
    private StatusJson() {}

    public static String of(CrawlStatus status) {
        return Json.object(json -> write(json, status));
    }

    public static void write(JsonGenerator json, CrawlStatus status) {
        Totals totals = status.totals();
        StopReason stopReason = status.stopReason();
        json.writeStringProperty(
                "state", status.running() ? "running" : stopReason == null ? "interrupted" : label(stopReason));
        json.writeNumberProperty("pages", totals.get(Count.PAGES));
        json.writeNumberProperty("queued", totals.queued());
        json.writeNumberProperty("errors", totals.get(Count.ERRORS));
        json.writeNumberProperty("failed", totals.failed());
        json.writeNumberProperty("challenges", totals.get(Count.CHALLENGES));
        json.writeNumberProperty("rendered", totals.get(Count.RENDERED));
        json.writeNumberProperty("render_errors", totals.get(Count.RENDER_ERRORS));
        json.writeNumberProperty("truncated", totals.get(Count.TRUNCATED));
        json.writeNumberProperty("stale", totals.get(Count.STALE));
        json.writeNumberProperty("volatile", totals.get(Count.VOLATILE));
        json.writeNumberProperty("trusted", totals.get(Count.TRUSTED));
        json.writeNumberProperty("retries", totals.get(Count.RETRIES));
        json.writeNumberProperty("duplicates", totals.get(Count.DUPLICATES));
        json.writeNumberProperty("bytes", totals.get(Count.BODY_BYTES));
        json.writeNumberProperty("elapsed_ms", totals.get(Count.CRAWL_MILLIS));
        json.writeNumberProperty("pages_per_second", Math.round(status.rate() * 10) / 10.0);
        json.writeNumberProperty("pass", totals.get(Count.RECRAWLS) + 1);
        writeBreakdowns(json, totals);
        json.writeNumberProperty("parked_hosts", status.parked().count());
        json.writeObjectPropertyStart("parked");
        status.parked().causes().forEach(json::writeStringProperty);
        json.writeEndObject();
        json.writeNumberProperty("copies", totals.get(Count.COPIES));
        json.writeNumberProperty("learned_rules", status.learned().count());
        json.writeObjectPropertyStart("learned");
        status.learned().causes().forEach(json::writeStringProperty);
        json.writeEndObject();
        json.writeObjectPropertyStart("held_families");
        status.heldFamilies().causes().forEach(json::writeStringProperty);
        json.writeEndObject();
        json.writeNumberProperty("down_hosts", status.down().count());
        writeFilter(json, status);
        long checkpoint = totals.get(Count.CHECKPOINT_EPOCH_MILLIS);
        if (checkpoint != 0) {
            json.writeStringProperty(
                    "last_checkpoint", Instant.ofEpochMilli(checkpoint).toString());
        }
    }

    private static void writeBreakdowns(JsonGenerator json, Totals totals) {
        json.writeObjectPropertyStart("statuses");
        json.writeNumberProperty("2xx", totals.get(Count.STATUS_2XX));
        json.writeNumberProperty("3xx", totals.get(Count.STATUS_3XX));
        json.writeNumberProperty("4xx", totals.get(Count.STATUS_4XX));
        json.writeNumberProperty("5xx", totals.get(Count.STATUS_5XX));
        json.writeEndObject();
        json.writeObjectPropertyStart("changes");
        for (Change change : Change.values()) {
            json.writeNumberProperty(change.label(), totals.get(Count.of(change)));
        }
        json.writeEndObject();
        json.writeObjectPropertyStart("skipped");
        for (SkipReason reason : SkipReason.values()) {
            json.writeNumberProperty(label(reason), totals.skipped(reason));
        }
        json.writeEndObject();
        json.writeObjectPropertyStart("sitemaps");
        json.writeNumberProperty("read", totals.get(Count.SITEMAPS));
        json.writeNumberProperty("refused", totals.get(Count.SITEMAPS_REFUSED));
        json.writeEndObject();
    }

    private static void writeFilter(JsonGenerator json, CrawlStatus status) {
        Totals totals = status.totals();
        json.writeObjectPropertyStart("filter");
        json.writeStringProperty("mode", label(status.mode()));
        json.writeNumberProperty("urls", totals.get(Count.ADMITTED));
        json.writeNumberProperty("bytes", totals.get(Count.FILTER_BYTES));
        json.writeNumberProperty("fill", totals.get(Gauge.FILTER_FILL));
        json.writeNumberProperty("false_positive_rate", totals.get(Gauge.FILTER_RATE));
        json.writeNumberProperty("expected_lost", totals.get(Gauge.EXPECTED_LOST));
        json.writeEndObject();
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
