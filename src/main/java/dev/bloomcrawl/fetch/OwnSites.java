package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.Hosts;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.Scope;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sites that the user has named, and so trusts with the crawl's cookies and credentials. */
public final class OwnSites {
    private final Scope scope;
    private final @Nullable WebUrl loginPage;
    private final Set<String> withLogins;

    public OwnSites(Settings settings, Scope scope) {
        Settings.Login signIn = settings.fetch().login();
        this.scope = scope;
        this.loginPage = signIn == null ? null : signIn.url();
        this.withLogins = Stream.concat(
                        Stream.ofNullable(loginPage),
                        settings.fetch().credentials().auth().keySet().stream()
                                .map(origin -> WebUrl.restore(origin + "/")))
                .map(url -> Hosts.registrableDomain(url.host()))
                .collect(Collectors.toSet());
    }

    /** Returns whether a registrable domain is that of a seed, of the login's page or of an origin in {@code fetch.auth}. */
    public boolean includes(String domain) {
        return scope.isSeedDomain(domain) || withLogins.contains(domain);
    }

    /** Returns a request, made anonymous if a foreign page or frame sends it to another site. */
    FetchRequest confine(FetchRequest request) {
        return request.anonymous()
                        || request.askers().isEmpty()
                        || request.askers().stream()
                                .allMatch(asker ->
                                        mayActOn(asker.host(), request.url().host()))
                ? request
                : request.anonymously();
    }

    private boolean mayActOn(String asker, String target) {
        return scope.isSeedSite(asker)
                || (loginPage != null && loginPage.host().equals(asker))
                || Hosts.registrableDomain(asker).equals(Hosts.registrableDomain(target));
    }
}
