package dev.bloomcrawl.feature.login;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Lease.Purpose;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.feature.render.PageNetwork;
import dev.bloomcrawl.feature.render.PageResources;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.pipeline.SideRequests;
import org.jspecify.annotations.Nullable;

/** Answers the requests of a login page that scripts build. Nothing is cached or archived, as any of it may hold the password. */
final class LoginNetwork implements PageNetwork {

    /** The request of a form that the page submitted in the ordinary way, for the crawler to send. */
    volatile @Nullable FetchRequest submission;

    /** Why the site could not answer one of the page's requests, if it could not. */
    volatile @Nullable String outage;

    /** The status of the site's latest answer to a POST, once the fields are filled in. */
    volatile int status;

    /** A script tried to put a secret field into a URL. */
    volatile boolean keptSecretOutOfUrl;

    private final Visitor visitor;
    private final WebUrl site;
    private final SecretFields secrets;
    private volatile boolean filled;

    LoginNetwork(Visitor visitor, WebUrl site, SecretFields secrets) {
        this.visitor = visitor;
        this.site = site;
        this.secrets = secrets;
    }

    @Override
    public @Nullable Reply fetch(FetchRequest request, Purpose purpose, SideRequests.Listener listener)
            throws InterruptedException {
        boolean ownSite = SignedInScope.isSameSite(site, request.url());
        // Once the password is in the page, any request could carry it.
        if (filled && !ownSite) {
            return null;
        }
        if (filled && secrets.areIn(request.url())) {
            keptSecretOutOfUrl = true;
            return null;
        }
        boolean matters = ownSite && purpose.isEssential();
        try {
            FetchResult response = visitor.requests().fetchForLogin(request, site, listener);
            String cause = Visitor.outageIn(response);
            if (matters && cause != null) {
                outage = cause;
            }
            if (filled && request.body() != null) {
                status = response.status();
            }
            return PageResources.replyOf(response);
        } catch (SideRequests.Refusal refusal) {
            if (matters && refusal.mayPass) {
                outage = refusal.getMessage();
            }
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
    public void refused(String request, String cause, boolean essential) {}

    @Override
    public void unanswered(WebUrl url, Purpose purpose) {
        if (purpose.isEssential() && SignedInScope.isSameSite(site, url)) {
            outage = "a request got no answer within render.timeout";
        }
    }
}
