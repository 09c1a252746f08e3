package dev.bloomcrawl.feature.audit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Step;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageAudit;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import dev.bloomcrawl.pipeline.parse.TreeNeed;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what the audit's rules need to know of a page, a style sheet or a redirect, for {@code output.audit}.
 *
 * @param missesBase tells the URLs that are on a folder's host, but not in the folder
 */
public record AuditStep(Settings settings, Predicate<WebUrl> missesBase) implements Step {
    /** No picture starts with so many printable bytes, but for an SVG. */
    private static final Pattern MARKUP =
            Pattern.compile("(?!\\s*<svg|GIF8)(?:\u00ff\u00fe|\u00fe\u00ff|[^\\x00-\\x08]{64}|[^\\x00-\\x08]+$)");

    @Override
    public boolean isOn() {
        return settings.output().audit();
    }

    /** The tree is built only for a page that the scan is unsure of. A finding in a folder's file names its line. */
    @Override
    public TreeNeed treeNeed(Visit visit) {
        return !visit.hasContent()
                ? TreeNeed.NONE
                : visit.response.isLocal() && visit.rendered() == null ? TreeNeed.WITH_POSITIONS : TreeNeed.PLAIN;
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        visit.set(Field.AUDIT, factsOf(visit));
        return Next.proceed(visit);
    }

    private @Nullable PageAudit factsOf(Visit visit) {
        FetchResult response = visit.response;
        WebUrl url = visit.entry.url();
        if (!visit.isReadable()) {
            String location = visit.page().has(Field.LOCATION) ? String.valueOf(response.redirect()) : "";
            return location.contains("#") ? PageAudit.ofRedirect(location.substring(location.indexOf('#') + 1)) : null;
        }
        HtmlPage html = visit.html();
        if (visit.entry.kind().isEmbedded()
                && ContentKind.of(response.contentType()).isPage()) {
            // A script that serves a picture may call it HTML, and a browser shows it all the same.
            if (!MARKUP.matcher(new String(response.body().start(), ISO_8859_1)).lookingAt()) {
                return null;
            }
            if (response.status() / 100 == 2 && (html == null || !visit.ownsLinks())) {
                return PageAudit.ofUnreadPage();
            }
        }
        if (html == null) {
            boolean isOwnCss = settings.scope().assets()
                    && response.status() < 400
                    && ContentKind.isCss(response.contentType())
                    && visit.policy.scope.reaches(url.host());
            return isOwnCss
                    ? AuditReader.readCss(
                            response.body().load(settings.limits().maxBody()),
                            response.contentType(),
                            url,
                            response.body().memory(),
                            missesBase)
                    : null;
        }
        PageAudit facts = visit.hasContent() && visit.ownsLinks()
                ? visit.guarded(() -> AuditReader.read(html, visit, missesBase))
                : null;
        if (facts != null && facts.cut()) {
            visit.markTooLarge();
        }
        return facts;
    }
}
