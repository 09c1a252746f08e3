package dev.bloomcrawl.feature.login;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Step;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** In a crawl that has no form to sign in with, counts the seeds that gave a login in place of their content. */
public record LoginHintStep(Settings settings) implements Step {
    /** A page with more text has content of its own, whatever login it offers beside that. */
    private static final int MOST_TEXT = 1000;

    private static final int MOST_BYTES = 256 << 10;
    private static final String LOG_IN =
            "((log|sign)[ _-]?(in|on)|anmelden|connexion|inloggen|aanmelden|accedi|entrar)";
    private static final Pattern TITLE = Pattern.compile("(?i)(^|[|:\\u00b7\\u2013\\u2014-] )(please )?" + LOG_IN
            + "( required| to .+)?( ?[|:\\u00b7\\u2013\\u2014\\u2039-] |$)");
    private static final Pattern PASSWORD = Pattern.compile("(?i)type\\s*=\\s*[\"']?password");

    /** In any language, a link to a login carries the way back. */
    private static final Pattern LOGIN_URL = Pattern.compile(
            "(?i)(" + LOG_IN + "|\\b(sso|saml2?|oauth2?|authorize))\\b|[?&](return|redirect)_?(to|ur[il])=");

    @Override
    public boolean isOn() {
        return settings.fetch().login() == null;
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        if (visit.entry.depth() == 0 && visit.own && !visit.response.isLocal() && asksForLogin(visit)) {
            visit.addGap(Gap.LOGIN);
        }
        return Next.proceed(visit);
    }

    private static boolean asksForLogin(Visit visit) {
        String location = visit.page().location();
        boolean atLogin = isLoginUrl(visit.entry.url().toString());
        if (location != null) {
            return !atLogin && isLoginUrl(location);
        }
        // The redirect was counted already, or it is from an earlier pass and the seed may lead elsewhere now.
        if (visit.entry.referrer() != null && (atLogin || visit.entry.chain().isEmpty())) {
            return false;
        }
        HtmlPage html =
                visit.isGoodPage() || (visit.isReadable() && visit.page().status() == 403) ? visit.html() : null;
        return visit.page().status() == 401
                || (html != null
                        && visit.page().length() <= MOST_BYTES
                        && Boolean.TRUE.equals(
                                visit.guarded(() -> isLogin(html, visit.page().noindex()))));
    }

    private static boolean isLogin(HtmlPage html, boolean noindex) {
        boolean titled =
                TITLE.matcher(Objects.requireNonNullElse(html.title(), "")).find();
        // So that a long list of seeds does not cost a tree for each.
        if (!titled && !noindex && !mayAskForPassword(html.source())) {
            return false;
        }
        return html.withTree(tree -> tree.document().text().length() <= MOST_TEXT)
                && (titled
                        || LoginSigns.hasPasswordField(html)
                        || (noindex && html.withTree(tree -> tellsToLogIn(tree.document()))));
    }

    private static boolean mayAskForPassword(String source) {
        return (source.contains("assword") || source.contains("ASSWORD"))
                && PASSWORD.matcher(source).find();
    }

    /** A link in a sentence is the page's message. One in a menu is only an offer. */
    private static boolean tellsToLogIn(Document page) {
        return page.select("a[href]").stream()
                .filter(link -> isLoginUrl(link.attr("href")))
                .map(Element::parent)
                .anyMatch(around -> around != null && around.ownText().length() > 10);
    }

    private static boolean isLoginUrl(String url) {
        return LOGIN_URL.matcher(url).find();
    }
}
