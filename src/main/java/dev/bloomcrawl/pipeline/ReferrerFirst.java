package dev.bloomcrawl.pipeline;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Takes a page through the steps only after its referrer. Links are queued by an early step, so a page could overtake the one that
 * linked to it, and miss what the later steps learn from that. A page that waits holds no page memory, and none waits for it. Thread-safe.
 */
final class ReferrerFirst {
    /** By URL, the pages that are in the steps now. */
    private final Map<String, CompletableFuture<Boolean>> inSteps = new ConcurrentHashMap<>();

    Next<Visit> run(Visit visit, Supplier<Next<Visit>> steps) {
        String referrer = visit.entry.referrer();
        CompletableFuture<Boolean> earlier = referrer == null ? null : inSteps.get(referrer);
        if (earlier != null) {
            visit.forgetHtml();
            earlier.join();
        }
        String url = visit.entry.url().toString();
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        inSteps.put(url, done);
        try {
            return steps.get();
        } finally {
            inSteps.remove(url, done);
            done.complete(true);
        }
    }
}
