package dev.bloomcrawl.core.scope;

import dev.bloomcrawl.base.config.Secrets;
import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.Hosts;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.QueuedUrl;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.Cookie;
import org.jspecify.annotations.Nullable;

/** Tells where a crawl sends credentials, and which URLs there name an action such as signing out. */
public final class SignedInScope {
    private static final Pattern SIGN_IN_URL =
            Pattern.compile("(?i)log[-_]?[io]n|sign[-_]?[io]n|[/.](?:auth|sso|oauth2?|saml)\\b");

    private static final String SIGN_OUT = "(?:log|sign)[-_]?(?:out|off)";
    private static final String ACTION = "(?:" + SIGN_OUT
            + "|delete|del|remove|destroy|edit|trash|purge|revert|rollback|unsubscribe|unwatch|unfollow|markpatrolled)";

    /** These are actions only as the value of a parameter that picks one. As a path, /watch is often a video. */
    private static final String CHOSEN_ACTION = "[?&;](?:action|act|do|op|cmd)=(?:watch|subscribe|follow)(?:[&;]|$)|";

    /** The action must be a whole segment, parameter or value. So a page called how-to-delete-a-user is still read. */
    private static final Pattern NAMES_ACTION = Pattern.compile("(?i)" + CHOSEN_ACTION + "[/?&=;]" + ACTION
            + "(?:\\.(?:php|aspx?|jsp|do|action|cgi))?(?:[/&=;?]|$)|[/=](?:\\w+[-_.:])" + SIGN_OUT
            + "(?:[/&?.]|$)|/(?:delete|edit)[a-z]+\\.(?:action|do|php|aspx?)");

    private static final Pattern TOKEN =
            Pattern.compile("(?i)[?&;][\\w-]{0,30}?(?:token|nonce|[cx]srf|sectok|sesskey)=([\\w-]{8,})");

    private final Settings settings;
    private final Scope scope;
    private final Set<String> sites;
    private final boolean onSeedSites;

    SignedInScope(Settings settings, Scope scope) {
        this.settings = settings;
        this.scope = scope;
        Settings.Credentials login = settings.fetch().credentials();
        Settings.Login signIn = settings.fetch().login();
        WebUrl form = signIn == null ? null : signIn.url();
        sites = Stream.concat(
                        login.cookies().stream().map(Cookie::domain),
                        Stream.ofNullable(form).map(WebUrl::host))
                .map(Hosts::registrableDomain)
                .collect(Collectors.toSet());
        onSeedSites = signIn != null
                || login.clientCertificate() != null
                || settings.fetch().headers().keySet().stream().anyMatch(Secrets::isSecretName);
    }

    /** Returns whether a URL gets credentials, and the settings do not allow unsafe links. */
    public boolean onlyReads(WebUrl url) {
        return !settings.scope().unsafeLinks() && sendsCredentials(url);
    }

    public boolean sendsCredentials(WebUrl url) {
        Map<String, ?> auth = settings.fetch().credentials().auth();
        return (onSeedSites && scope.isSeedSite(url.host()))
                || (!auth.isEmpty() && auth.containsKey(url.origin()))
                || (!sites.isEmpty() && sites.contains(Hosts.registrableDomain(url.host())));
    }

    /** Returns whether the crawl sends credentials anywhere, and the settings do not allow unsafe links. */
    public boolean isInForce() {
        return !settings.scope().unsafeLinks()
                && (onSeedSites
                        || !sites.isEmpty()
                        || !settings.fetch().credentials().auth().isEmpty());
    }

    /** Returns whether a URL must not be asked for, as it gets credentials and names an action. */
    public boolean forbids(WebUrl url) {
        return onlyReads(url) && actionIn(url) != null;
    }

    /** The same for a link, which may also be a switch whose choice the server would save. */
    boolean forbids(QueuedUrl link) {
        return onlyReads(link.url())
                && (actionIn(link.url()) != null || (link.chain().isEmpty() && Switches.isSwitch(link)));
    }

    /** Returns the part of a URL that names an action, or null if none does. */
    public static @Nullable String actionIn(WebUrl url) {
        Matcher action = NAMES_ACTION
                .matcher(url.toString())
                .region(url.origin().length(), url.toString().length());
        return action.find() ? action.group().replaceAll("^\\W|\\W$", "") : null;
    }

    /** Returns the tokens by which a link proves that it was made for the user's session. */
    public static Stream<String> tokensIn(WebUrl link) {
        return TOKEN.matcher(link.toString()).results().map(token -> token.group(1));
    }

    /** Returns whether a URL looks like that of a login page. */
    public static boolean namesLogin(WebUrl url) {
        return SIGN_IN_URL.matcher(url.toString()).find();
    }

    /** Returns whether a secret that is meant for one URL may go to another: on the same site, and no less encrypted. */
    public static boolean isSameSite(WebUrl meant, WebUrl other) {
        return Hosts.registrableDomain(meant.host()).equals(Hosts.registrableDomain(other.host()))
                && (other.isHttps() || !meant.isHttps());
    }
}
