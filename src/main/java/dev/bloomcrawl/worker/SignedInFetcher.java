package dev.bloomcrawl.worker;

import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.frontier.Lease;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.parse.BoundedSelector;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.url.WebUrl;
import dev.bloomcrawl.worker.PageResources.Miss;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Gets pages through another fetcher while the crawl is signed in. A page that came after the session ended is asked for again. */
final class SignedInFetcher implements PageFetcher {
    /** A page that ends the session every time is given up, or it would be asked for without end. */
    private static final int MOST_SESSIONS_A_PAGE = 2;

    /** Data that is denied even after a new login shows that the user may not see it. So many logins are spent on finding that out. */
    private static final int MOST_LOGINS_IN_VAIN = 3;

    private final PageFetcher inner;
    private final WorkerContext context;
    private final RetryingFetcher retries;
    private final @Nullable BoundedSelector signedIn;
    private final @Nullable WebUrl formUrl;
    private final Set<String> fieldNames;
    private final Session session;
    private final AtomicInteger loginsInVain = new AtomicInteger();
    private final LruCache<Integer> sessionsEnded = new LruCache<>(4096);

    /** The URLs of data that new logins did not open. They are no sign that the session has ended. */
    private final LruCache<Boolean> alwaysDenied = new LruCache<>(4096);

    SignedInFetcher(PageFetcher inner, Settings.SignIn settings, Visitor visitor, RetryingFetcher retries) {
        this.inner = inner;
        this.context = visitor.context();
        this.retries = retries;
        String selector = settings.signedIn();
        signedIn = selector == null ? null : new BoundedSelector(selector);
        formUrl = settings.url();
        fieldNames = settings.fields().keySet();
        session = new Session(visitor, settings, signedIn);
    }

    @Override
    public @Nullable PageResult fetch(PageRequest request) {
        Lease lease = request.lease();
        WebUrl url = lease.url();
        if (!isOnSite(url) || lease.confirmedFailure() != null) {
            return inner.fetch(request);
        }
        PageResult result = null;
        boolean handedOn = false;
        try {
            long generation = session.generation();
            if (session.isBusy()) {
                // The login's requests need this lease's slots.
                context.shard().frontier.releaseSlots(lease);
                session.await(url);
            } else {
                result = inner.fetch(request);
                handedOn = result == null || isAcceptable(lease, result, generation);
                if (handedOn) {
                    return result;
                }
            }
            context.shard().frontier.again(lease, lease.entry());
            return null;
        } catch (Visitor.Unavailable e) {
            retries.waitOutLogin(lease, e, () -> session.await(url));
            return null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the crawl has ended");
        } finally {
            if (result != null && !handedOn) {
                result.close();
            }
        }
    }

    private boolean isOnSite(WebUrl url) {
        return context.policy().scope.isSeedSite(url.host()) || (formUrl != null && Visitor.isSameSite(formUrl, url));
    }

    private boolean isAcceptable(Lease lease, PageResult result, long generation)
            throws Visitor.Unavailable, InterruptedException {
        int status = result.page.status;
        String location = result.response.redirect();
        if (result.page.error != null || result.isStandIn || status == 304 || status >= 500 || status == 429) {
            return true;
        }
        HtmlPage html = location == null && status != 401 ? result.html() : null;
        boolean isLoginPage = formUrl != null && formUrl.equals(lease.url());
        boolean showsSession = html != null
                && (signedIn != null ? html.has(signedIn) : isLoginPage || !LoginSigns.asksFor(fieldNames, html));
        if (showsSession && status / 100 == 2 && result.own) {
            session.sawSignedInPage(lease.url());
        }
        // The session may also have ended between a page and its data.
        List<Miss> denied = result.misses.stream()
                .filter(miss -> DataRequests.wasDenied(miss) && alwaysDenied.get(miss.url()) == null)
                .toList();
        // A file that is not HTML cannot show a session, but a site that wants a login does not send one.
        if ((showsSession && denied.isEmpty()) || isLoginPage || (html == null && status / 100 == 2)) {
            return true;
        }
        boolean sure = showsSession
                ? denied.stream().anyMatch(DataRequests::wantsLogin)
                : status == 401
                        || (location != null
                                ? leadsToLogin(lease.url(), location)
                                : html != null && (status / 100 == 2 || status == 403));
        context.shard().frontier.releaseSlots(lease);
        result.forgetHtml();
        int ended = Objects.requireNonNullElse(sessionsEnded.get(lease.url().toString()), 0) + 1;
        // An app's shell may look signed in to anyone, so no other page can show that its data would come.
        if (showsSession && sure && formUrl != null && ended == 1 && loginsInVain.get() < MOST_LOGINS_IN_VAIN) {
            session.renew(generation, lease.url());
        } else if (session.lasts(generation, lease.url(), sure)) {
            loginsInVain.addAndGet(showsSession && sure && ended > 1 ? 1 : 0);
            return true;
        }
        sessionsEnded.put(lease.url().toString(), ended, 1);
        if (ended <= MOST_SESSIONS_A_PAGE) {
            return false;
        }
        if (showsSession) {
            denied.forEach(miss -> alwaysDenied.put(miss.url(), true, 1));
        } else {
            result.isStandIn = true;
            result.dropContent();
            result.page.fail(
                    FetchError.PROTOCOL,
                    "the session had ended each time that this was asked for; if it signs out, add it to scope.exclude");
        }
        return true;
    }

    private boolean leadsToLogin(WebUrl url, String location) {
        WebUrl target = url.resolve(location);
        return target != null
                && (LoginSigns.namesLogin(target)
                        || (formUrl != null
                                && target.toString()
                                        .startsWith(formUrl.withoutRoute().toString())
                                && formUrl.path().length() > 1));
    }
}
