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

/** Passes on a rendered page's requests, and notes those for data from its own site, on which its content depends. Thread-safe. */
final class DataRequests implements PageNetwork {
    private static final String UNAUTHORIZED = "denied (HTTP 401)";
    private static final String FORBIDDEN = "denied (HTTP 403)";
    private static final String SENT_TO_LOGIN = "redirected to a login";

    private final PageNetwork network;
    private final WebUrl page;
    private final Set<String> asked = ConcurrentHashMap.newKeySet();

    /** By URL. A later good response removes the entry, as an app may renew its token and ask again. */
    private final Map<String, Miss> denied = new ConcurrentHashMap<>();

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

    /** Returns whether a miss is of the page's own data, for a cause that may pass. */
    boolean failedForNow(Miss miss) {
        return asked.contains(miss.url()) && (miss.mayPass() || wantsLogin(miss));
    }

    @Override
    public @Nullable Reply fetch(FetchRequest request, Purpose purpose) throws InterruptedException, IOException {
        if (purpose != Purpose.DATA || !Visitor.isSameSite(page, request.url())) {
            return network.fetch(request, purpose);
        }
        // A miss names its URL without the query, which may hold a token.
        String url = request.url().origin() + request.url().path();
        asked.add(url);
        Reply reply = network.fetch(request, purpose);
        String denial = reply == null ? null : denialIn(reply, request.url());
        if (denial != null) {
            denied.put(request.url().toString(), new Miss(url, denial, true, false));
        } else {
            denied.remove(request.url().toString());
        }
        return reply;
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
