package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.parse.DownloadName;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import dev.bloomcrawl.pipeline.parse.LinkHeaders;
import dev.bloomcrawl.pipeline.parse.RobotsTags;
import java.util.Objects;

/** Takes what a page says about itself in its head and its headers: title, charset, canonical URL and robots tags, or a download's name. */
public final class HeadStep implements Step {
    static final Visit.Key<RobotsTags> ROBOTS_TAGS = new Visit.Key<>("robots tags");

    @Override
    public Next<Visit> apply(Visit visit) {
        if (visit.isReadable()) {
            HtmlPage html = visit.html();
            RobotsTags tags = html == null ? new RobotsTags(visit.policy.agent) : html.robots();
            visit.response.headers("X-Robots-Tag").forEach(tags::addHeader);
            visit.put(ROBOTS_TAGS, tags);
            visit.set(Field.NOINDEX, tags.noindex());
            WebUrl canonical = html == null ? null : html.canonical();
            LinkHeaders headers = canonical == null ? visit.linkHeaders() : null;
            visit.set(Field.CANONICAL, Objects.toString(headers == null ? canonical : headers.canonical(), null));
            if (html == null) {
                visit.set(
                        Field.FILENAME,
                        DownloadName.of(visit.response.header("Content-Disposition"), visit.entry.url()));
            } else {
                visit.set(Field.CHARSET, html.encoding().name());
                visit.set(Field.TITLE, html.title());
            }
        }
        return Next.proceed(visit);
    }
}
