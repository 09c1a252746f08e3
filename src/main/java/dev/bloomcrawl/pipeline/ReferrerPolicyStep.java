package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.pipeline.parse.ContentKind;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import dev.bloomcrawl.pipeline.parse.ReferrerPolicy;
import java.util.Objects;

/** Stores a page's referrer policies before what it embeds is queued. Those requests may be made in another run. */
public record ReferrerPolicyStep(WorkerContext context) implements Step {
    @Override
    public boolean isOn() {
        return context.settings().scope().assets();
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        if (!visit.isReadable() || visit.response.status() / 100 != 2) {
            return Next.proceed(visit);
        }
        Referers referers = new Referers(context);
        HtmlPage html = visit.html();
        String type = visit.response.contentType();
        if (html != null || ContentKind.isCss(type) || ContentKind.isScript(type) || ContentKind.isSvg(type)) {
            ReferrerPolicy sent =
                    ReferrerPolicy.lastIn(String.join(",", visit.response.headers("Referrer-Policy")), null);
            ReferrerPolicy declared = html == null ? null : html.referrerPolicy();
            referers.setForPage(
                    visit.entry.url(),
                    Objects.requireNonNullElse(declared != null ? declared : sent, ReferrerPolicy.DEFAULT));
        }
        if (html != null) {
            html.forEachReferrerPolicy(referers::setForAsset);
        }
        return Next.proceed(visit);
    }
}
