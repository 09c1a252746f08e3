package dev.bloomcrawl.output.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bloomcrawl.base.system.OptionalLibrary;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.base.url.ReadableUrls;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.output.inspect.LiveCrawl;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import okhttp3.HttpUrl;
import okio.ByteString;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** What the monitor serves. The paths under {@code /live} are the page's own, and no promise. Thread-safe. */
final class Routes {
    private static final String PAGE = readPage();

    /** Only the page's own script may run, so even markup that got in could do nothing. */
    static final String POLICY =
            "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; form-action 'self';"
                    + " base-uri 'none'; frame-ancestors 'none'; script-src 'sha256-" + scriptHash() + "'";

    private final LiveCrawl crawl;
    private final RequestActivity activity;
    private final Timeline timeline;
    private @Nullable Metrics metrics;

    Routes(LiveCrawl crawl, RequestActivity activity, Timeline timeline) {
        this.crawl = crawl;
        this.activity = activity;
        this.timeline = timeline;
    }

    Response answer(URI target) {
        return switch (String.valueOf(target.getPath())) {
            case "/" -> new Response(200, "text/html", PAGE);
            case "/status" -> Response.json(StatusJson.of(crawl.status()));
            case "/metrics" -> new Response(200, "text/plain; version=0.0.4", scrape());
            case "/live", Monitor.NEXT_FIGURES -> Response.json(Json.object(this::writeLive));
            case "/live/why" ->
                Response.text(
                        200,
                        crawl.why(urlIn(target)).stream()
                                .map(ReadableUrls::of)
                                .map(PlainText::oneLine)
                                .collect(joining("\n")));
            default -> Response.text(404, "There are /, /status and /metrics.");
        };
    }

    private void writeLive(JsonGenerator json) {
        CrawlStatus status = crawl.status();
        StatusJson.write(json, status);
        json.writeStringProperty(
                "directory", PlainText.oneLine(crawl.directory().root().toString()));
        json.writeObjectPropertyStart("parked_readable");
        status.parked()
                .causes()
                .forEach((origin, cause) -> json.writeStringProperty(ReadableUrls.of(origin + "/"), cause));
        json.writeEndObject();
        json.writeNumberProperty("now", System.currentTimeMillis());
        timeline.write(json);
        activity.write(json, troubles(status));
    }

    /** Returns the origins that {@code status} names as down or slowed, with the cause. Parked ones have their own list. */
    private static Map<String, String> troubles(CrawlStatus status) {
        Map<String, String> troubles = new LinkedHashMap<>();
        if (status.totals().queued() > 0) {
            status.down().causes().forEach((origin, cause) -> troubles.put(origin, "down: " + cause));
            status.slowed().causes().forEach((origin, cause) -> troubles.putIfAbsent(origin, "slowed: " + cause));
        }
        return troubles;
    }

    /** Micrometer takes a while to load, so it waits for the first scrape. */
    private synchronized String scrape() {
        if (metrics == null) {
            OptionalLibrary.MICROMETER.requireFor("/metrics");
            metrics = new Metrics(activity);
        }
        return metrics.scrape(crawl.status());
    }

    private static String urlIn(URI target) {
        String url = HttpUrl.get("http://localhost/")
                .newBuilder()
                .encodedQuery(target.getRawQuery())
                .build()
                .queryParameter("url");
        return url == null ? "" : url;
    }

    private static String readPage() {
        try {
            return IOUtils.toString(requireNonNull(Routes.class.getResource("live.html")), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String scriptHash() {
        String script = PAGE.substring(PAGE.indexOf("<script>") + "<script>".length(), PAGE.indexOf("</script>"));
        return ByteString.encodeUtf8(script.replace("\r\n", "\n")).sha256().base64();
    }
}
