package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.HttpStatus;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Lease.Purpose;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.feature.render.FailedRequest.Kind;
import dev.bloomcrawl.fetch.FetchRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Passes on a rendered page's requests, and notes how those for scripts and data end, as its content depends on them. Thread-safe. */
public final class DataRequests implements PageNetwork {

    private final PageResources network;
    private final WebUrl page;

    /** The requests that have had no good response yet. An app may ask again by itself. */
    private final Set<WebUrl> unanswered = ConcurrentHashMap.newKeySet();

    /** A later good response removes the entry, as an app may renew its token and ask again. */
    private final Map<WebUrl, FailedRequest> denied = new ConcurrentHashMap<>();

    DataRequests(PageResources network, WebUrl page) {
        this.network = network;
        this.page = page;
    }

    /** Returns the requests that were refused or failed. Those that the server denied are not among them. */
    public List<FailedRequest> failures() {
        return List.copyOf(network.failures);
    }

    List<FailedRequest> denied() {
        return List.copyOf(denied.values());
    }

    /**
     * Returns whether a failed request leaves the page without something that it would have on a better day.
     *
     * @param anySite count other sites' too. A page that is whole is none the worse for a tracker that is down
     */
    public boolean failedForNow(FailedRequest failed, boolean anySite) {
        return failed.kind() != Kind.REFUSED
                && failed.kind() != Kind.FORBIDDEN
                && unanswered.stream()
                        .anyMatch(url ->
                                nameOf(url).equals(failed.url()) && (anySite || SignedInScope.isSameSite(page, url)));
    }

    @Override
    public @Nullable Reply fetch(FetchRequest request, Purpose purpose) throws InterruptedException, IOException {
        if (purpose != Purpose.DATA && purpose != Purpose.SCRIPT) {
            return network.fetch(request, purpose);
        }
        WebUrl url = request.url();
        Reply reply = network.fetch(request, purpose);
        boolean isOwnData = purpose == Purpose.DATA && SignedInScope.isSameSite(page, url);
        FailedRequest denial = reply != null && isOwnData ? denialIn(reply, url) : null;
        if (denial != null) {
            denied.put(url, denial);
        } else {
            denied.remove(url);
        }
        if (reply == null || denial != null || HttpStatus.mayPass(reply.status())) {
            unanswered.add(url);
        } else {
            unanswered.remove(url);
        }
        return reply;
    }

    /** A failed request names its URL without the query, which may hold a token. */
    private static String nameOf(WebUrl url) {
        return url.origin() + url.path();
    }

    private static @Nullable FailedRequest denialIn(Reply reply, WebUrl url) {
        String location = reply.status() / 100 == 3 ? reply.headers().get("Location") : null;
        WebUrl target = location == null ? null : url.resolve(location);
        if (target != null && SignedInScope.namesLogin(target) && !SignedInScope.namesLogin(url)) {
            return new FailedRequest(nameOf(url), "redirected to a login", Kind.WANTS_LOGIN, true);
        }
        return reply.status() != 401 && reply.status() != 403
                ? null
                : new FailedRequest(
                        nameOf(url),
                        "denied (HTTP " + reply.status() + ")",
                        reply.status() == 401 ? Kind.WANTS_LOGIN : Kind.FORBIDDEN,
                        true);
    }

    @Override
    public void refused(String request, String cause) {
        network.refused(request, cause);
    }

    @Override
    public boolean hasRequestInFlight() {
        return network.hasRequestInFlight();
    }

    @Override
    public void cancelAll() {
        network.cancelAll();
    }
}
