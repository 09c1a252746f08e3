package dev.bloomcrawl.output.monitor;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.base.url.ReadableUrls;
import dev.bloomcrawl.fetch.Attempt;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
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
    private static final int TIMES_KEPT = 5;

    private static final class Host {
        final String origin;
        final long[] latestMillis = new long[TIMES_KEPT];
        long requests;
        long errors;

        Host(String origin) {
            this.origin = origin;
        }

        void count(Attempt attempt) {
            latestMillis[(int) (requests++ % TIMES_KEPT)] = attempt.millis();
            errors += attempt.problem() == null ? 0 : 1;
        }

        /** The median of the latest requests follows a change quickly, and one slow page does not move it. */
        long recentMillis() {
            long[] times = Arrays.copyOf(latestMillis, (int) Math.min(requests, TIMES_KEPT));
            Arrays.sort(times);
            return times.length == 0 ? 0 : times[times.length / 2];
        }
    }

    private record Problem(String origin, long epochMillis, String url, String text) {}

    /** Those that were asked last. */
    private final Map<String, Host> hosts = new LinkedHashMap<>(16, 0.75f, true);

    private final Deque<Problem> problems = new ArrayDeque<>();
    private long requests;
    private long millis;

    synchronized void record(Attempt attempt) {
        requests++;
        millis += attempt.millis();
        String origin = attempt.url().origin();
        hosts.computeIfAbsent(origin, Host::new).count(attempt);
        if (hosts.size() > HOSTS_KEPT) {
            hosts.remove(hosts.keySet().iterator().next());
        }
        String problem = attempt.problem();
        if (problem != null) {
            problems.addFirst(new Problem(
                    origin,
                    System.currentTimeMillis(),
                    shown(ReadableUrls.of(attempt.url().toString())),
                    shown(problem)));
            if (problems.size() > ERRORS_KEPT) {
                dropOneProblem();
            }
        }
    }

    /** Drops the oldest problem of the host that has the most, so that one host cannot push out the others. */
    private void dropOneProblem() {
        Map<String, Long> counts = problems.stream().collect(groupingBy(Problem::origin, counting()));
        Long most = Collections.max(counts.values());
        problems.stream()
                .filter(problem -> most.equals(counts.get(problem.origin())))
                .reduce((newer, older) -> older)
                .ifPresent(problems::removeLastOccurrence);
    }

    synchronized long requests() {
        return requests;
    }

    synchronized long millis() {
        return millis;
    }

    /** Takes what holds some origins up, in words. Those are listed first, whatever their figures. */
    synchronized void write(JsonGenerator json, Map<String, String> troubles) {
        writeHosts(json, troubles);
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

    /** Writes those in trouble, and then the first few by each of errors, time and requests. */
    private void writeHosts(JsonGenerator json, Map<String, String> troubles) {
        // A look-up in the access-ordered map would count as a request.
        Map<String, Host> known = new HashMap<>(hosts);
        Stream<Host> troubled = troubles.keySet().stream().map(origin -> known.computeIfAbsent(origin, Host::new));
        Stream<Host> ranked = Stream.<ToLongFunction<Host>>of(
                        host -> host.errors, Host::recentMillis, host -> host.requests)
                .flatMap(rank -> hosts.values().stream()
                        .sorted(Comparator.comparingLong(rank).reversed().thenComparing(host -> host.origin))
                        .limit(HOSTS_SHOWN))
                .sorted(Comparator.<Host>comparingLong(host -> host.errors)
                        .thenComparingLong(host -> host.requests)
                        .reversed());
        json.writeArrayPropertyStart("hosts");
        Stream.concat(troubled, ranked)
                .distinct()
                .forEach(host -> json.writeStartObject()
                        .writeStringProperty("host", shown(ReadableUrls.of(host.origin + "/")))
                        .writeNumberProperty("requests", host.requests)
                        .writeNumberProperty("errors", host.errors)
                        .writeNumberProperty("millis", host.recentMillis())
                        .writeStringProperty("trouble", shown(troubles.getOrDefault(host.origin, "")))
                        .writeEndObject());
        json.writeEndArray();
    }

    private static String shown(String text) {
        return PlainText.oneLine(text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text);
    }
}
