package dev.bloomcrawl.worker;

import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.render.PageNetwork;
import dev.bloomcrawl.url.WebUrl;
import dev.bloomcrawl.worker.PageResources.Miss;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Passes on a rendered page's requests, and notes how those for scripts and data end, as its content depends on them. Thread-safe. */
final class DataRequests implements PageNetwork {
    private static final String UNAUTHORIZED = "denied (HTTP 401)";
    private static final String UNAVAILABLE = "unavailable";
    private static final String FORBIDDEN = "denied (HTTP 403)";
    private static final String SENT_TO_LOGIN = "redirected to a login";

    private final PageNetwork network;
    private final WebUrl page;

    /** The requests that have had no good response yet. An app may ask again by itself. */
    private final Set<WebUrl> unanswered = ConcurrentHashMap.newKeySet();

    /** A later good response removes the entry, as an app may renew its token and ask again. */
    private final Map<WebUrl, Miss> denied = new ConcurrentHashMap<>();

    DataRequests(PageNetwork network, WebUrl page) {
        this.network = network;
        this.page = page;
    }

    /** Returns whether the server denied a request, as it may when a session has ended. */
    static boolean wasDenied(Miss miss) {
        return wantsLogin(miss) || miss.cause().equals(FORBIDDEN);
    }

    /** Returns whether the server denied a request in a way that asks for a login. */
    static boolean wantsLogin(Miss miss) {
        return miss.cause().equals(UNAUTHORIZED) || miss.cause().equals(SENT_TO_LOGIN);
    }

    List<Miss> denied() {
        return List.copyOf(denied.values());
    }

    /**
     * Returns whether a miss leaves the page without something that it would have on a better day.
     *
     * @param anySite count other sites' too. A page that is whole is none the worse for a tracker that is down
     */
    boolean failedForNow(Miss miss, boolean anySite) {
        return (miss.mayPass() || wantsLogin(miss) || miss.cause().startsWith(UNAVAILABLE))
                && unanswered.stream()
                        .anyMatch(url -> nameOf(url).equals(miss.url()) && (anySite || Visitor.isSameSite(page, url)));
    }

    @Override
    public @Nullable Reply fetch(FetchRequest request, Purpose purpose) throws InterruptedException, IOException {
        if (purpose != Purpose.DATA && purpose != Purpose.SCRIPT) {
            return network.fetch(request, purpose);
        }
        WebUrl url = request.url();
        Reply reply = network.fetch(request, purpose);
        boolean isOwnData = purpose == Purpose.DATA && Visitor.isSameSite(page, url);
        String denial = reply != null && isOwnData ? denialIn(reply, url) : null;
        if (denial != null) {
            denied.put(url, new Miss(nameOf(url), denial, true, false));
        } else {
            denied.remove(url);
        }
        if (reply == null || denial != null || Visitor.isOutage(reply.status())) {
            unanswered.add(url);
        } else {
            unanswered.remove(url);
        }
        return reply;
    }

    /** A miss names its URL without the query, which may hold a token. */
    private static String nameOf(WebUrl url) {
        return url.origin() + url.path();
    }

    private static @Nullable String denialIn(Reply reply, WebUrl url) {
        String location = reply.status() / 100 == 3 ? reply.headers().get("Location") : null;
        WebUrl target = location == null ? null : url.resolve(location);
        if (target != null && LoginSigns.namesLogin(target) && !LoginSigns.namesLogin(url)) {
            return SENT_TO_LOGIN;
        }
        return reply.status() == 401 ? UNAUTHORIZED : reply.status() == 403 ? FORBIDDEN : null;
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
