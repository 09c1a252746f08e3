package dev.bloomcrawl.monitor;

import dev.bloomcrawl.fetch.Attempt;
import dev.bloomcrawl.output.PlainText;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import tools.jackson.core.JsonGenerator;

/**
 * Statistics on this run's requests, for the live page: the busiest and slowest hosts, and the latest problems.
 * Thread-safe.
 */
final class RequestActivity {
    private static final int HOSTS_KEPT = 2048;
    private static final int HOSTS_SHOWN = 8;
    private static final int ERRORS_KEPT = 12;
    private static final int LONGEST_TEXT = 300;

    private record Host(String name, long requests, long millis) {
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
        String name = attempt.url().host();
        hosts.merge(
                name,
                new Host(name, 1, attempt.millis()),
                (sum, one) -> new Host(name, sum.requests() + 1, sum.millis() + one.millis()));
        if (hosts.size() > HOSTS_KEPT) {
            hosts.remove(hosts.keySet().iterator().next());
        }
        String problem = attempt.problem();
        if (problem != null) {
            problems.addFirst(
                    new Problem(System.currentTimeMillis(), shown(attempt.url().toString()), shown(problem)));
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
        writeHosts(json, "busiest", Host::requests);
        writeHosts(json, "slowest", Host::meanMillis);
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

    private void writeHosts(JsonGenerator json, String name, ToLongFunction<Host> rank) {
        json.writeArrayPropertyStart(name);
        hosts.values().stream()
                .sorted(Comparator.comparingLong(rank).reversed().thenComparing(Host::name))
                .limit(HOSTS_SHOWN)
                .forEach(host -> json.writeStartObject()
                        .writeStringProperty("host", shown(host.name()))
                        .writeNumberProperty("value", rank.applyAsLong(host))
                        .writeEndObject());
        json.writeEndArray();
    }

    private static String shown(String text) {
        return PlainText.oneLine(text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text);
    }
}
