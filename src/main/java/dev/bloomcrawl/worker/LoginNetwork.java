package dev.bloomcrawl.worker;

import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.frontier.Lease.Purpose;
import dev.bloomcrawl.render.PageNetwork;
import dev.bloomcrawl.url.WebUrl;
import org.jspecify.annotations.Nullable;

/** Answers the requests of a login page that scripts build. Nothing is cached or archived, as any of it may hold the password. */
final class LoginNetwork implements PageNetwork {
    /** The request of a form that the page submitted in the ordinary way, for the crawler to send. */
    volatile @Nullable FetchRequest submission;

    private final Visitor visitor;
    private final WebUrl site;
    private volatile boolean filled;

    LoginNetwork(Visitor visitor, WebUrl site) {
        this.visitor = visitor;
        this.site = site;
    }

    @Override
    public @Nullable Reply fetch(FetchRequest request, Purpose purpose) throws InterruptedException {
        // Once the password is in the page, any request could carry it.
        if (filled && !Visitor.isSameSite(site, request.url())) {
            return null;
        }
        try {
            return PageResources.replyOf(visitor.requests()
                    .fetchEvenIfExcluded(
                            request,
                            BodyRule.all(visitor.context().settings().limits().maxBody(), false),
                            SideRequests.Listener.NONE));
        } catch (SideRequests.Refusal refusal) {
            return null;
        }
    }

    @Override
    public void fillingForm() {
        filled = true;
    }

    @Override
    public void submitted(FetchRequest request) {
        submission = request;
    }

    @Override
    public void refused(String request, String cause) {}

    /** A login's waits for politeness are few, so they count towards its timeout. */
    @Override
    public boolean hasRequestInFlight() {
        return true;
    }

    @Override
    public void cancelAll() {}
}
