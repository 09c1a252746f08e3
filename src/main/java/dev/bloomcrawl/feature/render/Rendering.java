package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.feature.render.PageToRender.Job;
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

    /** Runs a page's scripts, and presses and scrolls it as the settings say. */
    RenderedPage read(WebUrl url, FetchResult response, PageNetwork network)
            throws RenderException, InterruptedException {
        Settings settings = context.settings();
        return renderer.render(new PageToRender(
                url,
                response,
                context.fetcher().cookiesForScripts(url),
                context.policy().signedIn.sendsCredentials(url) ? Job.READ_SIGNED_IN : Job.READ,
                settings.output().warc() || settings.render().screenshots(),
                Map.of(),
                network));
    }

    /** Runs the scripts of a page of a login, and fills in and sends its form if {@code form} has fields. */
    public RenderedPage signIn(WebUrl url, FetchResult response, Map<String, String> form, PageNetwork network)
            throws RenderException, InterruptedException {
        return renderer.render(new PageToRender(
                url, response, context.fetcher().cookiesForScripts(url), Job.SIGN_IN, false, form, network));
    }
}
