package dev.bloomcrawl.feature.login;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.HttpStatus;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Evidence;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.feature.render.FailedRequest;
import dev.bloomcrawl.feature.render.Rendering;
import dev.bloomcrawl.feature.render.RenderingFetcher;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.pipeline.GuessedSitemap;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Outcome;
import dev.bloomcrawl.pipeline.PageFetcher;
import dev.bloomcrawl.pipeline.PageRequest;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.WorkerContext;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.parse.BoundedSelector;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Gets pages through another fetcher while the crawl is signed in. A page that came after the session ended is asked for again. */
public final class SignedInFetcher implements PageFetcher {
    /** A page that ends the session every time is given up, or it would be asked for without end. */
    private static final int MOST_SESSIONS_A_PAGE = 2;

    /** Data that is denied even after a new login shows that the user may not see it. So many logins are spent on finding that out. */
    private static final int MOST_LOGINS_IN_VAIN = 3;

    private final PageFetcher inner;
    private final WorkerContext context;

    private final @Nullable BoundedSelector signedIn;
    private final @Nullable WebUrl formUrl;
    private final Set<String> fieldNames;
    private final Session session;
    private final AtomicInteger loginsInVain = new AtomicInteger();
    private final LruCache<Integer> sessionsEnded = new LruCache<>(4096);

    /** The URLs of data that new logins did not open. They are no sign that the session has ended. */
    private final LruCache<Boolean> alwaysDenied = new LruCache<>(4096);

    /** By origin: a page that waits for the login to come back. */
    private final Map<String, WebUrl> awaitingLogin = new ConcurrentHashMap<>();

    public SignedInFetcher(PageFetcher inner, Settings.Login settings, Rendering rendering) {
        Visitor visitor = new Visitor(rendering.context(), rendering.requests(), rendering);
        this.inner = inner;
        this.context = visitor.context();

        String selector = settings.signedIn();
        signedIn = selector == null ? null : new BoundedSelector(selector);
        formUrl = settings.url();
        fieldNames = settings.fields().keySet();
        session = new Session(visitor, settings, signedIn);
    }

    @Override
    public Next<Visit> fetch(PageRequest request) {
        Lease lease = request.lease();
        if (!isOnSite(lease.url()) || lease.confirmedFailure() != null) {
            return inner.fetch(request);
        }
        long generation = session.generation();
        if (session.isBusy()) {
            return Next.end(
                    GuessedSitemap.isAskedBy(lease) ? awaitSessionForGuess(lease) : awaitSession(lease, lease.url()));
        }
        return inner.fetch(request)
                .then(visit -> visit.closeUnless(() -> {
                    try {
                        return isAcceptable(lease, visit, generation)
                                ? Next.proceed(visit)
                                : Next.end(Outcome.GIVE_BACK);
                    } catch (Visitor.Unavailable e) {
                        return Next.end(waitOut(lease, lease.url(), e));
                    } catch (InterruptedException e) {
                        throw ended();
                    }
                }));
    }

    /** While its login is down, an origin is not back just because it answers. So its probes try the login first. */
    @Override
    public Outcome probe(Lease lease) {
        WebUrl waiting = awaitingLogin.get(lease.origin());
        return waiting == null ? inner.probe(lease) : awaitSession(lease, waiting);
    }

    /** A sign-in may be confirmed on the URL that began it, and a guess may not exist. So it lets the pages go first, once. */
    private Outcome awaitSessionForGuess(Lease lease) {
        long later = context.clock().now() + context.firstRetryWait().toNanos();
        return lease.entry().notBefore() == 0
                ? new Outcome.Redirect(lease.entry().deferredTo(later), Outcome.NO_CHANGES)
                : awaitSession(lease, WebUrl.restore(lease.origin() + "/"));
    }

    private Outcome awaitSession(Lease lease, WebUrl wanted) {
        // The login's requests need this lease's slots.
        context.shard().frontier.releaseSlots(lease);
        try {
            session.await(wanted);
            awaitingLogin.remove(lease.origin());
            return Outcome.GIVE_BACK;
        } catch (Visitor.Unavailable e) {
            return waitOut(lease, wanted, e);
        } catch (InterruptedException e) {
            throw ended();
        }
    }

    /** A login that does not answer is an outage like any other, and costs no page. */
    private Outcome waitOut(Lease lease, WebUrl wanted, Visitor.Unavailable cause) {
        String words = "the login is unavailable: " + cause.getMessage();
        awaitingLogin.put(lease.origin(), wanted);
        lease.showed(Evidence.OWN_FAILURE, words);
        return lease.purpose() == Lease.Purpose.PROBE ? Outcome.GIVE_BACK : Outcome.Retry.because(words);
    }

    private static CancellationException ended() {
        Thread.currentThread().interrupt();
        return new CancellationException("the crawl has ended");
    }

    private boolean isOnSite(WebUrl url) {
        return context.policy().scope.isSeedSite(url.host())
                || (formUrl != null && SignedInScope.isSameSite(formUrl, url));
    }

    private boolean isAcceptable(Lease lease, Visit visit, long generation)
            throws Visitor.Unavailable, InterruptedException {
        int status = visit.page().status();
        String location = visit.response.redirect();
        if (visit.page().has(Field.ERROR)
                || !visit.isReadable()
                || status == 304
                || HttpStatus.mayPass(status)
                || GuessedSitemap.isAskedBy(lease)) {
            return true;
        }
        HtmlPage html = location == null && status != 401 ? visit.html() : null;
        boolean isLoginPage = formUrl != null && formUrl.equals(lease.url());
        boolean showsSession = html != null
                && (signedIn != null ? html.has(signedIn) : isLoginPage || !LoginSigns.asksFor(fieldNames, html));
        if (showsSession && status / 100 == 2 && visit.own) {
            session.sawSignedInPage(lease.url());
        }
        // The session may also have ended between a page and its data.
        List<FailedRequest> denied =
                Objects.requireNonNullElse(visit.get(RenderingFetcher.FAILED_REQUESTS), List.<FailedRequest>of())
                        .stream()
                        .filter(failed -> failed.wasDenied() && alwaysDenied.get(failed.url()) == null)
                        .toList();
        // A file that is not HTML cannot show a session, but a site that wants a login does not send one.
        if ((showsSession && denied.isEmpty()) || isLoginPage || (html == null && status / 100 == 2)) {
            return true;
        }
        boolean sure = showsSession
                ? denied.stream().anyMatch(failed -> failed.kind() == FailedRequest.Kind.WANTS_LOGIN)
                : status == 401
                        || (location != null
                                ? leadsToLogin(lease.url(), location)
                                : html != null && (status / 100 == 2 || status == 403));
        context.shard().frontier.releaseSlots(lease);
        visit.forgetHtml();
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
            denied.forEach(failed -> alwaysDenied.put(failed.url(), true, 1));
        } else {
            visit.reject(
                    FetchError.PROTOCOL,
                    "the session had ended each time that this was asked for; if it signs out, add it to scope.exclude");
        }
        return true;
    }

    private boolean leadsToLogin(WebUrl url, String location) {
        WebUrl target = url.resolve(location);
        return target != null
                && (SignedInScope.namesLogin(target)
                        || (formUrl != null
                                && target.toString()
                                        .startsWith(formUrl.withoutRoute().toString())
                                && formUrl.path().length() > 1));
    }
}
