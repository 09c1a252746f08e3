package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.store.FetchHistory;
import java.util.HashMap;
import java.util.Map;

/** Gets a page with one HTTP request. In a later pass, it asks only for a page that has changed. */
public record HttpPageFetcher(WorkerContext context, RetryingFetcher requests, RobotsHandler robots)
        implements PageFetcher {
    @Override
    public Next<Visit> fetch(PageRequest request) {
        Map<String, String> headers = conditions(request);
        String referer = new Referers(context).of(request.lease().entry());
        if (referer != null) {
            headers = new HashMap<>(headers);
            headers.put("Referer", referer);
        }
        return requests.ask(request.lease(), headers, request.bodies(), request.own())
                .then(response -> Next.proceed(new Visit(context, request, response)));
    }

    @Override
    public Outcome probe(Lease lease) {
        return requests.probe(lease, robots.allowedProbe(lease));
    }

    private Map<String, String> conditions(PageRequest request) {
        FetchHistory before = request.before();
        if (before == null
                || !request.mayBeConditional()
                || before.settingsHash() != context.policy().extractionSettingsHash(request.own())) {
            return Map.of();
        }
        Map<String, String> conditions = new HashMap<>();
        if (before.etag() != null) {
            conditions.put("If-None-Match", before.etag());
        }
        if (before.modified() != null) {
            conditions.put("If-Modified-Since", before.modified());
        }
        return conditions;
    }
}
