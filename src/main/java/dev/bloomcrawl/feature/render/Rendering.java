package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.pipeline.RenderedPage;
import dev.bloomcrawl.pipeline.SideRequests;
import dev.bloomcrawl.pipeline.WorkerContext;
import java.util.Map;

/** One shard's way into the browser. The requests of its pages pass that shard's rules. */
public record Rendering(WorkerContext context, SideRequests requests, Renderer renderer, ResourceCache cache) {
    /** Returns what answers the requests of one page. */
    public DataRequests requestsOf(WebUrl page) {
        return new DataRequests(new PageResources(context, requests, cache, page), page);
    }

    /** Runs a page's scripts, and fills in and sends its login form if {@code form} has fields. */
    public RenderedPage render(
            WebUrl url, FetchResult response, boolean wantsMedia, Map<String, String> form, PageNetwork network)
            throws RenderException, InterruptedException {
        return renderer.render(
                new PageToRender(url, response, context.fetcher().cookiesForScripts(url), wantsMedia, form, network));
    }
}
