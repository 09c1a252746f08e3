package dev.bloomcrawl.feature.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.url.HttpStatus;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.feature.render.DataRequests;
import dev.bloomcrawl.feature.render.FailedRequest;
import dev.bloomcrawl.feature.render.PageNetwork;
import dev.bloomcrawl.feature.render.RenderException;
import dev.bloomcrawl.feature.render.Rendering;
import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.pipeline.RenderedPage;
import dev.bloomcrawl.pipeline.SideRequests;
import dev.bloomcrawl.pipeline.WorkerContext;
import dev.bloomcrawl.pipeline.parse.BoundedSelector;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gets single pages outside the queues, as a person at a browser would: it follows redirects, and renders if it must. */
record Visitor(WorkerContext context, SideRequests requests, Rendering rendering) {
    private static final int MOST_REDIRECTS = 20;
    private static final int MOST_RELAYS = 5;
    private static final String FETCH_SITE = "Sec-Fetch-Site";

    /** The site did not answer, or answered with an error that may pass. */
    static class Unavailable extends Exception {
        private static final long serialVersionUID = 1L;

        Unavailable(String cause) {
            super(cause, null, false, false);
        }
    }

    /** The browser did not finish a page, which may have done anything until then. */
    static final class NotRendered extends Unavailable {
        private static final long serialVersionUID = 1L;

        NotRendered(String cause) {
            super(cause);
        }
    }

    /** Where a request ended. The caller closes it. */
    record Landing(WebUrl url, FetchResult response) implements AutoCloseable {
        @Override
        public void close() {
            response.close();
        }
    }

    /** A redirect that asks for the body again is followed only on the same site. */
    Landing go(FetchRequest first) throws Unavailable, SideRequests.Refusal, InterruptedException {
        FetchRequest request = first;
        for (int redirects = 0; ; redirects++) {
            FetchResult response = fetch(request, first.url());
            String location = response.redirect();
            WebUrl target = location == null ? null : request.url().resolve(location);
            if (target == null || redirects == MOST_REDIRECTS) {
                return new Landing(request.url(), response);
            }
            response.close();
            boolean repeats = response.status() >= 307 && SignedInScope.isSameSite(request.url(), target);
            Map<String, String> headers = new HashMap<>(repeats ? request.headers() : Map.of());
            if (!target.hasOriginOf(request.url())) {
                headers.replace(FETCH_SITE, "same-origin", "same-site");
                headers.computeIfPresent(
                        "Referer", (name, page) -> WebUrl.restore(page).origin() + "/");
            }
            request = new FetchRequest(
                    repeats ? request.method() : "GET",
                    target,
                    headers,
                    repeats ? request.body() : null,
                    first.anonymous());
        }
    }

    /** Sends a page's form, and says where it comes from as a browser does (W3C Fetch Metadata). */
    Landing submit(FetchRequest form, WebUrl page) throws Unavailable, SideRequests.Refusal, InterruptedException {
        boolean sameOrigin = page.hasOriginOf(form.url());
        String site = sameOrigin
                ? "same-origin"
                : page.isHttps() == form.url().isHttps() && SignedInScope.isSameSite(page, form.url())
                        ? "same-site"
                        : "cross-site";
        return go(form.with(Map.ofEntries(
                Map.entry("Origin", page.origin()),
                Map.entry("Referer", sameOrigin ? page.withoutRoute().toString() : page.origin() + "/"),
                Map.entry(FETCH_SITE, site),
                Map.entry("Sec-Fetch-Mode", "navigate"),
                Map.entry("Sec-Fetch-Dest", "document"))));
    }

    /**
     * Goes on from a page whose form posts itself, and returns any other as it is. Such a form carries the proof of a login, so
     * it goes only to the login's site or to a seed's.
     */
    Landing relay(Landing first, WebUrl login, SecretFields secrets)
            throws Unavailable, SideRequests.Refusal, InterruptedException {
        Landing page = first;
        for (int relays = 0;
                relays < MOST_RELAYS
                        && page.response().status() / 100 == 2
                        && page.response().botCheck() == null;
                relays++) {
            HtmlPage html = read(page);
            LoginForm form = html.withTree(tree -> LoginForm.postingItself(html, tree.document()));
            FetchRequest post = form == null ? null : form.submission(page.url());
            if (post == null || SignedInScope.actionIn(post.url()) != null || secrets.areIn(post.url())) {
                break;
            }
            boolean isToASeedSite = context.policy().scope.isSeedSite(post.url().host())
                    && (post.url().isHttps() || !login.isHttps())
                    && !secrets.areIn(new String(Objects.requireNonNull(post.body()), UTF_8));
            if (!isToASeedSite && !SignedInScope.isSameSite(login, post.url())) {
                break;
            }
            page.close();
            page = submit(post, page.url());
        }
        return page;
    }

    /** Returns why a response shows an outage, or null if it does not. */
    static @Nullable String outageIn(FetchResult response) {
        Failure failure = response.failure();
        if (failure != null) {
            return failure.error().label() + " error";
        }
        return HttpStatus.mayPass(response.status()) ? response.outcome() : null;
    }

    /** Returns the server's HTML. It has memory of its own, as a visit must never wait for the workers that wait for it. */
    HtmlPage read(Landing landing) {
        return parse(landing.response().body(), landing.response().contentType(), landing.url());
    }

    /** Returns whether a page matches a selector: as the server sent it or, with rendering on, as its scripts leave it. */
    boolean shows(Landing landing, BoundedSelector selector) throws Unavailable, InterruptedException {
        if (read(landing).has(selector)) {
            return true;
        }
        if (!context.settings().render().isOn()) {
            return false;
        }
        // The log names this URL, so it gets none of the secrets that a login's may hold.
        WebUrl home = WebUrl.restore(landing.url().origin() + "/");
        DataRequests data = rendering.requestsOf(home);
        try (RenderedPage rendered = render(landing, Map.of(), data)) {
            if (read(rendered, landing).has(selector)) {
                return true;
            }
            for (FailedRequest failed : data.failures()) {
                if (data.failedForNow(failed, false)) {
                    throw new Unavailable("a page's data is " + failed.cause());
                }
            }
            return false;
        }
    }

    RenderedPage render(Landing landing, Map<String, String> form, PageNetwork network)
            throws Unavailable, InterruptedException {
        try {
            return rendering.signIn(landing.url(), landing.response(), form, network);
        } catch (RenderException e) {
            throw new NotRendered(String.valueOf(e.getMessage()));
        }
    }

    HtmlPage read(RenderedPage rendered, Landing landing) {
        return parse(rendered.html(), "text/html; charset=utf-8", landing.url());
    }

    private HtmlPage parse(Body body, @Nullable String type, WebUrl url) {
        PageMemory.Claim memory = PageMemory.apart(body.memory().limit() / 4);
        return HtmlPage.read(
                body.load((int) Math.min(Integer.MAX_VALUE, memory.limit() / 4), memory),
                ContentKind.HTML,
                type,
                url,
                HtmlPage.Options.of(context.policy().agent),
                memory);
    }

    private FetchResult fetch(FetchRequest request, WebUrl site)
            throws Unavailable, SideRequests.Refusal, InterruptedException {
        FetchResult response;
        try {
            response = requests.fetchForLogin(request, site, SideRequests.Listener.NONE);
        } catch (SideRequests.Refusal refusal) {
            if (refusal.mayPass) {
                throw new Unavailable(String.valueOf(refusal.getMessage()));
            }
            throw refusal;
        }
        String outage = outageIn(response);
        if (outage != null) {
            response.close();
            throw new Unavailable(outage);
        }
        return response;
    }
}
