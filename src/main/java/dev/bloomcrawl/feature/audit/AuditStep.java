package dev.bloomcrawl.feature.audit;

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
import org.jspecify.annotations.Nullable;

/** Keeps what the audit's rules need to know of a page, a style sheet or a redirect, for {@code output.audit}. */
public record AuditStep(Settings settings) implements Step {
    @Override
    public boolean isOn() {
        return settings.output().audit();
    }

    /** A finding in a folder's file names its line. */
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
                            response.body().memory())
                    : null;
        }
        PageAudit facts = visit.hasContent() && visit.ownsLinks()
                ? visit.guarded(() -> AuditReader.read(html, visit.linkHeaders(), url, visit::withRoute))
                : null;
        if (facts != null && facts.cut()) {
            visit.markTooLarge();
        }
        return facts;
    }
}
