package dev.bloomcrawl.feature.login;

import dev.bloomcrawl.base.url.HttpStatus;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.pipeline.RenderedPage;
import dev.bloomcrawl.pipeline.SideRequests;
import dev.bloomcrawl.pipeline.parse.BoundedSelector;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;

/**
 * Signs in once, by {@code fetch.login}'s form. The fields go only to that form's own site, and into no URL or output.
 * Messages name only the login's origin, as the rest of its URL may hold a secret too.
 */
final class FormLogin {
    private static final String INTO_URL = "it would put the fields into a URL, where logs keep them";

    private final Visitor visitor;
    private final WebUrl url;
    private final Map<String, String> fields;
    private final SecretFields secrets;
    private final @Nullable BoundedSelector signedIn;

    /** The form was refused when it was sent as its markup says, so from then on its page's scripts send it. */
    private boolean needsScripts;

    /** The latest try sent the form without running the scripts that its page has. */
    private boolean skippedScripts;

    /** Whether the site may have judged the fields in the latest try. It has not if it was down. */
    boolean fieldsWereSent;

    FormLogin(Visitor visitor, WebUrl url, Map<String, String> fields, @Nullable BoundedSelector signedIn) {
        this.visitor = visitor;
        this.url = url;
        this.fields = fields;
        this.secrets = new SecretFields(fields);
        this.signedIn = signedIn;
    }

    /**
     * Signs in, or throws a {@link CrawlException} that says why it could not.
     *
     * @param wanted a page to look at if the one after the form does not show whether it worked
     * @return a page that then matched {@code signed_in} and can be asked for again, or null
     */
    @Nullable
    WebUrl signIn(WebUrl wanted) throws Visitor.Unavailable, InterruptedException {
        try {
            return tryOnce(wanted);
        } catch (CrawlException refused) {
            if (!skippedScripts || !visitor.context().settings().render().isOn()) {
                throw refused;
            }
            // The markup does not show a script that adds a token or hashes the password.
            needsScripts = true;
            return tryOnce(wanted);
        }
    }

    private @Nullable WebUrl tryOnce(WebUrl wanted) throws Visitor.Unavailable, InterruptedException {
        fieldsWereSent = false;
        skippedScripts = false;
        try (Visitor.Landing page = visitor.relay(visitor.go(FetchRequest.get(url, Map.of())), url, secrets)) {
            if (page.response().botCheck() != null) {
                throw failure("it answered with a bot check, which bloomcrawl never evades");
            }
            HtmlPage html = visitor.read(page);
            if (signedIn != null && html.has(signedIn) && !LoginSigns.asksFor(fields.keySet(), html)) {
                return page.url();
            }
            return fillIn(page, html, fields.keySet(), wanted);
        } catch (SideRequests.Refusal refusal) {
            throw failure("a request for it is " + refusal.getMessage());
        } catch (Visitor.Unavailable e) {
            fieldsWereSent &= e instanceof Visitor.NotRendered;
            throw e;
        }
    }

    CrawlException failure(String cause) {
        return new CrawlException(
                "cannot sign in at " + url.origin() + ": " + cause
                        + ". Nothing was overwritten; check fetch.login, and resume",
                null);
    }

    /** Sends one step's form, and goes on with the next while some fields are unsent. */
    private @Nullable WebUrl fillIn(Visitor.Landing page, HtmlPage html, Set<String> unsent, WebUrl wanted)
            throws Visitor.Unavailable, SideRequests.Refusal, InterruptedException {
        requireOwnSite(page.url());
        Document document = html.wholeDocument();
        LoginForm form = LoginForm.find(html, document, fields, unsent);
        boolean isFirstStep = unsent.size() == fields.size();
        if (form == null && isFirstStep && isOnlyForMembers(page, html)) {
            return confirmOn(wanted, 0);
        }
        FetchRequest submission = form == null ? null : form.submission(page.url());
        if (visitor.context().settings().render().isOn()
                && (form == null || submission == null || form.hasHandler() || needsScripts)) {
            return signInByScripts(page, unsent, wanted);
        }
        if (form == null) {
            throw failure((isFirstStep ? "no form at fetch.login.url" : "after its first step, no form")
                    + " has all of " + unsent + " (HTTP " + page.response().status() + "); "
                    + LoginForm.describeForms(document));
        }
        if (submission == null) {
            throw failure("its form is not posted to an http(s) URL, and the fields never go into a URL; "
                    + "if a script sends it, add --render");
        }
        skippedScripts |= document.selectFirst("script") != null;
        return submit(submission, page.url(), unsent, form.names(), wanted);
    }

    /** Returns whether the login page gave no form because the session lasts. A request without cookies then gets one. */
    private boolean isOnlyForMembers(Visitor.Landing page, HtmlPage html)
            throws Visitor.Unavailable, SideRequests.Refusal, InterruptedException {
        boolean sentAway = !page.url().path().equals(url.path());
        if (page.response().status() / 100 != 2
                || LoginSigns.asksFor(fields.keySet(), html)
                || (!sentAway && html.looksLikeShell())) {
            return false;
        }
        try (Visitor.Landing stranger = visitor.go(new FetchRequest("GET", url, Map.of(), null, true))) {
            return LoginSigns.asksFor(fields.keySet(), visitor.read(stranger))
                    || (sentAway
                            && stranger.response().status() / 100 == 2
                            && stranger.url().withoutRoute().equals(url.withoutRoute()));
        }
    }

    private @Nullable WebUrl submit(
            FetchRequest submission, WebUrl from, Set<String> unsent, Set<String> sent, WebUrl wanted)
            throws Visitor.Unavailable, SideRequests.Refusal, InterruptedException {
        if (submission.body() == null || secrets.areIn(submission.url())) {
            throw failure(INTO_URL);
        }
        requireOwnSite(submission.url());
        fieldsWereSent = true;
        try (Visitor.Landing after = visitor.relay(visitor.submit(submission, from), url, secrets)) {
            int status = after.response().status();
            Set<String> rest = without(unsent, sent);
            if (!rest.isEmpty()) {
                if (status >= 400 || rest.equals(unsent)) {
                    throw refusal(status);
                }
                return fillIn(after, visitor.read(after), rest, wanted);
            }
            boolean wasRedirected = !after.url().equals(submission.url());
            if (signedIn == null) {
                HtmlPage html = visitor.read(after);
                boolean isBack = after.url().path().equals(from.path());
                if (status >= 400
                        || LoginSigns.asksFor(unsent, html)
                        || (isBack && LoginSigns.hasPasswordField(html))) {
                    throw refusal(status);
                }
                return null;
            }
            boolean shown = visitor.shows(after, signedIn);
            // The URL that the form was sent to cannot be asked for again.
            return shown ? (wasRedirected ? after.url() : null) : confirmOn(wanted, status);
        }
    }

    private @Nullable WebUrl signInByScripts(Visitor.Landing page, Set<String> unsent, WebUrl wanted)
            throws Visitor.Unavailable, SideRequests.Refusal, InterruptedException {
        LoginNetwork network = new LoginNetwork(visitor, url, secrets);
        fieldsWereSent = true;
        Map<String, String> toType = new LinkedHashMap<>(fields);
        toType.keySet().retainAll(unsent);
        try (RenderedPage after = visitor.render(page, toType, network)) {
            // An app may keep its session in a cookie that it sets itself.
            after.cookies()
                    .forEach(cookie -> visitor.context().fetcher().rememberCookie(page.url(), cookie, any -> true));
            fieldsWereSent = !after.typedFields().isEmpty();
            if (network.submission != null) {
                // A form that the page posts unasked may still sign in, as that of a session which lasts does.
                return submit(
                        network.submission, page.url(), unsent, fieldsWereSent ? after.typedFields() : unsent, wanted);
            }
            Set<String> rest = without(unsent, after.typedFields());
            HtmlPage html = visitor.read(after, page);
            if (signedIn != null && html.has(signedIn)) {
                return null;
            }
            boolean movedOn = !after.navigations().isEmpty();
            if (movedOn && fieldsWereSent) {
                try (Visitor.Landing next =
                        follow(after.navigations().get(after.navigations().size() - 1))) {
                    if (next != null && !rest.isEmpty()) {
                        return fillIn(next, visitor.read(next), rest, wanted);
                    }
                }
            }
            boolean asksAgain = LoginSigns.asksFor(unsent, html)
                    || (after.typedFields().size() > 1 && LoginSigns.asksForAPartOf(unsent, html));
            // If the site has answered the fields, some other request's failure is no outage of the login.
            boolean wasAnswered = network.status >= 200 && !HttpStatus.mayPass(network.status);
            if (network.outage != null && !wasAnswered) {
                throw new Visitor.Unavailable(network.outage);
            }
            if (network.keptSecretOutOfUrl && !wasAnswered) {
                throw failure(INTO_URL);
            }
            if (!rest.isEmpty()
                    && !movedOn
                    && (fieldsWereSent || signedIn != null || LoginSigns.hasPasswordField(html))) {
                throw failure("even with its scripts run, it has no form with all of " + rest);
            }
            if (signedIn == null && !movedOn && asksAgain) {
                throw refusal(network.status);
            }
            return confirmOn(wanted, network.status);
        }
    }

    /** Goes where a login's script went, as the session may begin only there. */
    private Visitor.@Nullable Landing follow(String navigation)
            throws Visitor.Unavailable, SideRequests.Refusal, InterruptedException {
        WebUrl target = WebUrl.parse(navigation);
        if (target != null && secrets.areIn(target)) {
            throw failure(INTO_URL);
        }
        return target != null && SignedInScope.isSameSite(url, target) && SignedInScope.actionIn(target) == null
                ? visitor.relay(visitor.go(FetchRequest.get(target, Map.of())), url, secrets)
                : null;
    }

    private static Set<String> without(Set<String> names, Set<String> others) {
        Set<String> rest = new LinkedHashSet<>(names);
        rest.removeAll(others);
        return rest;
    }

    /** Looks for {@code signed_in} on another page. The status is the site's answer to the fields, or zero. */
    private @Nullable WebUrl confirmOn(WebUrl wanted, int status)
            throws Visitor.Unavailable, SideRequests.Refusal, InterruptedException {
        if (signedIn == null) {
            return null;
        }
        try (Visitor.Landing page = visitor.go(FetchRequest.get(wanted, Map.of()))) {
            if (visitor.shows(page, signedIn)) {
                return wanted;
            }
        }
        if (status >= 400) {
            throw refusal(status);
        }
        throw failure(
                fieldsWereSent
                        ? "after the form was sent, nothing matched signed_in, so the password or that selector is wrong"
                        : "it shows no form, as if the crawl were signed in, but nothing matched signed_in");
    }

    private CrawlException refusal(int status) {
        return failure("the site did not accept the fields" + (status >= 400 ? " (HTTP " + status + ")" : ""));
    }

    private void requireOwnSite(WebUrl target) {
        if (!SignedInScope.isSameSite(url, target)) {
            throw failure("it leads to " + target.origin()
                    + ", and the fields go only to the site of fetch.login.url, no less encrypted");
        }
    }
}
