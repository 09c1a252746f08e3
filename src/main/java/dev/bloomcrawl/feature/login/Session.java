package dev.bloomcrawl.feature.login;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.pipeline.SideRequests;
import dev.bloomcrawl.pipeline.parse.BoundedSelector;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The crawl's signed-in session. Each sign-in starts a new <em>generation</em>, so that of the workers that notice the end
 * of one, only the first signs in again. The others wait for it here. Thread-safe.
 */
final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);

    /** So many times in a row the fields may be sent with no signed-in page to show for it. Sites lock an account after about five. */
    private static final int MOST_FRUITLESS = 3;

    private final Visitor visitor;
    private final @Nullable FormLogin form;
    private final @Nullable BoundedSelector signedIn;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicInteger fruitless = new AtomicInteger();
    private final AtomicLong generation = new AtomicLong();

    /** A page that matched {@code signed_in} before. */
    private volatile @Nullable WebUrl signedInPage;

    /** Why the latest sign-in or check could not be finished. While this is set, no page is asked for. */
    private volatile Visitor.@Nullable Unavailable outage;

    private @Nullable CrawlException failure;

    /** It needs no check to show that a sign-in is due. */
    private boolean hasEnded;

    Session(Visitor visitor, Settings.Login settings, @Nullable BoundedSelector signedIn) {
        this.visitor = visitor;
        this.signedIn = signedIn;
        WebUrl url = settings.url();
        form = url == null ? null : new FormLogin(visitor, url, settings.fields(), signedIn);
        // Without a form, the session is the one in the user's cookies.
        generation.set(form == null ? 1 : 0);
    }

    /** Returns zero until the first sign-in. */
    long generation() {
        return generation.get();
    }

    /** Returns whether a sign-in or a check is due or under way, so that no page should be asked for. */
    boolean isBusy() {
        return generation() == 0 || outage != null || lock.isLocked();
    }

    void sawSignedInPage(WebUrl url) {
        signedInPage = url;
        fruitless.set(0);
    }

    /** Waits until there is a session. It signs in if there has been none, and tries again after an outage. */
    @SuppressWarnings("ReferenceEquality") // Each try that fails has an exception of its own.
    void await(WebUrl wanted) throws Visitor.Unavailable, InterruptedException {
        Visitor.Unavailable before = outage;
        lock.lock();
        try {
            Visitor.Unavailable latest = outage;
            if (latest != null && latest != before) {
                // The workers that waited for a try share its failure, and do not each send the password.
                throw latest;
            }
            if (generation() == 0 || latest != null) {
                checkOrSignIn(wanted, true);
            }
        } finally {
            lock.unlock();
        }
    }

    /**
     * Checks whether the session that fetched a page is still valid. If not, signs in again and returns false.
     *
     * @param sure the page leaves no doubt by itself, which decides when there is no other page to compare with
     */
    boolean lasts(long ofPage, WebUrl page, boolean sure) throws Visitor.Unavailable, InterruptedException {
        lock.lock();
        try {
            Visitor.Unavailable latest = outage;
            if (latest != null) {
                throw latest;
            }
            return ofPage == generation() && checkOrSignIn(page, sure);
        } finally {
            lock.unlock();
        }
    }

    /** Signs in again without a check, unless another worker has since the page was fetched. */
    void renew(long ofPage, WebUrl page) throws Visitor.Unavailable, InterruptedException {
        lock.lock();
        try {
            hasEnded |= ofPage == generation();
            lasts(ofPage, page, true);
        } finally {
            lock.unlock();
        }
    }

    /** Returns true if the session is still valid, and false after a new sign-in. */
    private boolean checkOrSignIn(WebUrl page, boolean sure) throws Visitor.Unavailable, InterruptedException {
        try {
            WebUrl known = signedInPage;
            boolean valid = generation() > 0
                    && failure == null
                    && !hasEnded
                    && ((known == null || signedIn == null) ? !sure : stillShows(known, signedIn));
            if (!valid) {
                LOG.info("signing in for {}", page);
                signIn(page);
            }
            outage = null;
            return valid;
        } catch (Visitor.Unavailable e) {
            outage = e;
            throw e;
        }
    }

    private boolean stillShows(WebUrl page, BoundedSelector selector) throws Visitor.Unavailable, InterruptedException {
        try (Visitor.Landing landing = visitor.go(FetchRequest.get(page, Map.of("Cache-Control", "no-cache")))) {
            return visitor.shows(landing, selector);
        } catch (SideRequests.Refusal leadsElsewhere) {
            return false;
        }
    }

    private void signIn(WebUrl wanted) throws Visitor.Unavailable, InterruptedException {
        if (failure == null && form == null) {
            failure = new CrawlException(
                    "not signed in: " + wanted
                            + " does not match fetch.login.signed_in. Nothing was overwritten; renew the credentials, such as fetch.cookies_file, and resume",
                    null);
        } else if (failure == null && form != null && fruitless.get() >= MOST_FRUITLESS) {
            failure =
                    form.failure("the fields were sent " + MOST_FRUITLESS + " times, and no signed-in page came of it");
        }
        if (failure != null || form == null) {
            throw Objects.requireNonNull(failure);
        }
        try {
            WebUrl shown = form.signIn(wanted);
            signedInPage = shown != null ? shown : signedInPage;
            hasEnded = false;
            generation.incrementAndGet();
            LOG.info("signed in");
        } catch (CrawlException e) {
            failure = e;
            throw e;
        } finally {
            fruitless.addAndGet(form.fieldsWereSent ? 1 : 0);
        }
    }
}
