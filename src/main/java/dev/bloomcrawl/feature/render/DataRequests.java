package dev.bloomcrawl.feature.render;

import static dev.bloomcrawl.feature.render.FailedRequest.nameOf;

import dev.bloomcrawl.base.url.HttpStatus;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Lease.Purpose;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.feature.render.FailedRequest.Kind;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.pipeline.SideRequests;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes on a rendered page's requests, and notes how those for scripts and data end, as its content depends on them. Thread-safe. */
public final class DataRequests implements PageNetwork {

    private final PageResources network;
    private final WebUrl page;

    /** The requests that have had no good response yet. An app may ask again by itself. */
    private final Set<WebUrl> unanswered = ConcurrentHashMap.newKeySet();

    /** A later good response removes the entry, as an app may renew its token and ask again. */
    private final Map<WebUrl, FailedRequest> denied = new ConcurrentHashMap<>();

    /** The scripts and data that got a final error status. Most pages that ask for such a thing are whole without it. */
    private final Map<WebUrl, FailedRequest> missing = new ConcurrentHashMap<>();

    /** The requests that were first made for a press or a scroll. */
    private final Set<WebUrl> explored = ConcurrentHashMap.newKeySet();

    private final Set<String> askedBefore = ConcurrentHashMap.newKeySet();
    private final Set<WebUrl> scripts = ConcurrentHashMap.newKeySet();
    private volatile boolean isExploring;
    private volatile boolean wasRead;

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
     * Returns the failures, the 403s, and the site's own scripts that are missing. Many public pages ask who is signed in, and are
     * whole after the 401.
     */
    List<FailedRequest> worthNaming() {
        return Stream.of(
                        failures().stream(),
                        denied().stream().filter(failed -> failed.kind() == Kind.FORBIDDEN),
                        scripts.stream()
                                .map(missing::get)
                                .filter(Objects::nonNull)
                                .filter(this::isOwnData))
                .flatMap(each -> each)
                .collect(
                        Collectors.toMap(FailedRequest::url, each -> each, (first, later) -> first, LinkedHashMap::new))
                .values()
                .stream()
                .toList();
    }

    /** Returns a request for more that the site denied, or null. A 404 is how many lists end. */
    @Nullable
    FailedRequest failedWhileExploring() {
        return explored.stream()
                .map(denied::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    boolean isOwnData(FailedRequest failed) {
        WebUrl url = WebUrl.parse(failed.url());
        return failed.essential() && url != null && SignedInScope.isSameSite(page, url);
    }

    /** Returns the request whose failure is the likeliest cause if the page is empty. The site's own come first. */
    Optional<FailedRequest> likeliestCause() {
        return Stream.of(failures(), denied(), List.copyOf(missing.values()))
                .flatMap(List::stream)
                .filter(FailedRequest::essential)
                .min(Comparator.comparing(failed -> !failed.url().contains("//" + page.host())));
    }

    /**
     * Returns whether a failed request leaves the page without something that it would have on a better day.
     *
     * @param anySite count other sites' too. A page that is whole is none the worse for a tracker that is down
     */
    public boolean failedForNow(FailedRequest failed, boolean anySite) {
        return failed.kind() != Kind.REFUSED
                && failed.kind() != Kind.FORBIDDEN
                && failed.kind() != Kind.UNANSWERED
                && unanswered.stream()
                        .anyMatch(url ->
                                nameOf(url).equals(failed.url()) && (anySite || SignedInScope.isSameSite(page, url)));
    }

    @Override
    public @Nullable Reply fetch(FetchRequest request, Purpose purpose, SideRequests.Listener listener)
            throws InterruptedException, IOException {
        Reply reply = network.fetch(request, purpose, listener);
        if (!purpose.isEssential() || wasRead) {
            return reply;
        }
        WebUrl url = request.url();
        if (purpose == Purpose.SCRIPT) {
            scripts.add(url);
        } else if (askedBefore.add(url.toString()) && isExploring) {
            explored.add(url);
        }
        if (reply != null && reply.status() >= 400) {
            missing.put(
                    url,
                    new FailedRequest(nameOf(url), "unavailable (HTTP " + reply.status() + ")", Kind.MISSING, true));
        } else {
            missing.remove(url);
        }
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
    public void refused(String request, String cause, boolean essential) {
        network.refused(request, cause, essential);
    }

    @Override
    public void unanswered(WebUrl url, Purpose purpose) {
        network.unanswered(url, purpose);
    }

    @Override
    public void exploring() {
        isExploring = true;
    }

    @Override
    public void pageWasRead() {
        wasRead = true;
        network.pageWasRead();
    }
}
