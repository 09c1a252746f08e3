package dev.bloomcrawl.worker;

import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.parse.BoundedSelector;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.render.RenderedPage;
import dev.bloomcrawl.url.WebUrl;
import java.util.Map;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;

/** Signs in once, by {@code fetch.login}'s form. The fields go only to that form's own site, and into no output. */
final class FormLogin {
    private static final BoundedSelector PASSWORD = new BoundedSelector("input[type=password]");

    private final Visitor visitor;
    private final WebUrl url;
    private final Map<String, String> fields;
    private final @Nullable BoundedSelector signedIn;

    /** Whether the latest try got as far as to send the fields. */
    boolean fieldsWereSent;

    FormLogin(Visitor visitor, WebUrl url, Map<String, String> fields, @Nullable BoundedSelector signedIn) {
        this.visitor = visitor;
        this.url = url;
        this.fields = fields;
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
        fieldsWereSent = false;
        try (Visitor.Landing page = visitor.go(FetchRequest.get(url, Map.of()))) {
            if (page.response().botCheck() != null) {
                throw failure("it answered with a bot check, which bloomcrawl never evades");
            }
            HtmlPage html = visitor.read(page);
            if (signedIn != null && html.has(signedIn) && !html.has(PASSWORD)) {
                return page.url();
            }
            requireOwnSite(page.url());
            Document document = html.wholeDocument();
            LoginForm form = LoginForm.find(html, document, fields);
            if (form == null && !visitor.context().settings().render().isOn()) {
                throw failure("no form there has all of " + fields.keySet() + " (HTTP "
                        + page.response().status() + "); " + LoginForm.describeForms(document));
            }
            return form != null ? submit(form.submission(page.url()), wanted) : signInByScripts(page, wanted);
        } catch (SideRequests.Refusal refusal) {
            throw failure("a request for it is " + refusal.getMessage());
        }
    }

    CrawlException failure(String cause) {
        return new CrawlException(
                "cannot sign in at " + url + ": " + cause + ". Nothing was overwritten; check fetch.login, and resume",
                null);
    }

    private @Nullable WebUrl submit(@Nullable FetchRequest submission, WebUrl wanted)
            throws Visitor.Unavailable, SideRequests.Refusal, InterruptedException {
        if (submission == null) {
            throw failure("its form is not sent to an http(s) URL");
        }
        requireOwnSite(submission.url());
        fieldsWereSent = true;
        try (Visitor.Landing after = visitor.go(submission)) {
            if (signedIn == null
                    && (after.response().status() >= 400 || visitor.read(after).has(PASSWORD))) {
                throw failure("the site did not accept the fields");
            }
            // The URL that the form was sent to may hold the password, and cannot be asked for again.
            boolean shown = signedIn == null || visitor.shows(after, signedIn);
            return shown && !after.url().equals(submission.url()) ? after.url() : confirmOn(wanted, shown);
        }
    }

    private @Nullable WebUrl signInByScripts(Visitor.Landing page, WebUrl wanted)
            throws Visitor.Unavailable, SideRequests.Refusal, InterruptedException {
        LoginNetwork network = new LoginNetwork(visitor, url);
        fieldsWereSent = true;
        try (RenderedPage after = visitor.render(page, fields, network)) {
            if (network.submission != null) {
                return submit(network.submission, wanted);
            }
            boolean shown = signedIn == null
                    ? !visitor.read(after, page).has(PASSWORD)
                            || !after.navigations().isEmpty()
                    : visitor.read(after, page).has(signedIn);
            if (signedIn == null && !shown) {
                throw failure("the site did not accept the fields");
            }
            if (!after.formWasFilled() && !shown) {
                throw failure("even with its scripts run, it has no form with all of " + fields.keySet());
            }
            return confirmOn(wanted, shown);
        }
    }

    private @Nullable WebUrl confirmOn(WebUrl wanted, boolean alreadyShown)
            throws Visitor.Unavailable, SideRequests.Refusal, InterruptedException {
        if (alreadyShown || signedIn == null) {
            return null;
        }
        try (Visitor.Landing page = visitor.go(FetchRequest.get(wanted, Map.of()))) {
            if (!visitor.shows(page, signedIn)) {
                throw failure(
                        "after the form was sent, nothing matched signed_in, so the password or that selector is wrong");
            }
            return wanted;
        }
    }

    private void requireOwnSite(WebUrl target) {
        if (!Visitor.isSameSite(url, target)) {
            throw failure("it leads to " + target.origin()
                    + ", and the fields go only to the site of fetch.login.url, no less encrypted");
        }
    }
}
