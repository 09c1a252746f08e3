package dev.bloomcrawl.worker;

import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.store.FetchHistory;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gets a page with one HTTP request. In a later pass, it asks only for a page that has changed. */
record HttpPageFetcher(WorkerContext context, RetryingFetcher requests) implements PageFetcher {
    @Override
    public @Nullable PageResult fetch(PageRequest request) {
        FetchResult response = requests.ask(request.lease(), conditions(request), request.bodies(), request.own());
        return response == null ? null : new PageResult(context, request, response);
    }

    private Map<String, String> conditions(PageRequest request) {
        FetchHistory before = request.before();
        if (before == null || before.reading() != context.policy().readingOf(request.own())) {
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
