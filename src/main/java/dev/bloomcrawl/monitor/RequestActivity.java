package dev.bloomcrawl.monitor;

import dev.bloomcrawl.fetch.Attempt;
import dev.bloomcrawl.output.PlainText;
import dev.bloomcrawl.url.ReadableUrls;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/**
 * Statistics on this run's requests, for the live page: the most failing, slowest and busiest hosts, and the latest problems.
 * Thread-safe.
 */
final class RequestActivity {
    private static final int HOSTS_KEPT = 2048;
    private static final int HOSTS_SHOWN = 5;
    private static final int ERRORS_KEPT = 12;
    private static final int LONGEST_TEXT = 300;

    private record Host(String name, long requests, long errors, long millis) {
        long meanMillis() {
            return millis / requests;
        }
    }

    private record Problem(long epochMillis, String url, String text) {}

    /** Those that were asked last. */
    private final Map<String, Host> hosts = new LinkedHashMap<>(16, 0.75f, true);

    private final Deque<Problem> problems = new ArrayDeque<>();
    private long requests;
    private long millis;

    synchronized void record(Attempt attempt) {
        requests++;
        millis += attempt.millis();
        String name = attempt.url().origin();
        hosts.merge(
                name,
                new Host(name, 1, attempt.problem() == null ? 0 : 1, attempt.millis()),
                (sum, one) ->
                        new Host(name, sum.requests() + 1, sum.errors() + one.errors(), sum.millis() + one.millis()));
        if (hosts.size() > HOSTS_KEPT) {
            hosts.remove(hosts.keySet().iterator().next());
        }
        String problem = attempt.problem();
        if (problem != null) {
            problems.addFirst(new Problem(
                    System.currentTimeMillis(),
                    shown(ReadableUrls.of(attempt.url().toString())),
                    shown(problem)));
            if (problems.size() > ERRORS_KEPT) {
                problems.removeLast();
            }
        }
    }

    synchronized long requests() {
        return requests;
    }

    synchronized long millis() {
        return millis;
    }

    synchronized void write(JsonGenerator json) {
        writeHosts(json);
        json.writeArrayPropertyStart("problems");
        for (Problem problem : problems) {
            json.writeStartObject()
                    .writeNumberProperty("at", problem.epochMillis())
                    .writeStringProperty("url", problem.url())
                    .writeStringProperty("text", problem.text())
                    .writeEndObject();
        }
        json.writeEndArray();
    }

    /** Writes the first few by each of errors, time and requests. */
    private void writeHosts(JsonGenerator json) {
        json.writeArrayPropertyStart("hosts");
        Stream.<ToLongFunction<Host>>of(Host::errors, Host::meanMillis, Host::requests)
                .flatMap(rank -> hosts.values().stream()
                        .sorted(Comparator.comparingLong(rank).reversed().thenComparing(Host::name))
                        .limit(HOSTS_SHOWN))
                .distinct()
                .sorted(Comparator.comparingLong(Host::errors)
                        .thenComparingLong(Host::requests)
                        .reversed())
                .forEach(host -> json.writeStartObject()
                        .writeStringProperty("host", shown(ReadableUrls.of(host.name() + "/")))
                        .writeNumberProperty("requests", host.requests())
                        .writeNumberProperty("errors", host.errors())
                        .writeNumberProperty("millis", host.meanMillis())
                        .writeEndObject());
        json.writeEndArray();
    }

    private static String shown(String text) {
        return PlainText.oneLine(text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text);
    }
}
