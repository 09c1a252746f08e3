package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;
import java.util.regex.Pattern;

/** An https page that embeds something over http. Browsers trust loopback, so that does not count. */
record MixedContent(Findings findings) implements Check {
    private static final Pattern INSECURE = Pattern.compile("http://(?!(?:localhost|127\\.[\\d.]+|\\[::1])[:/])");

    @Override
    public void link(Place from, Link link, Destination to) {
        if (link.use().isEmbedded()
                && link.use() != Use.PREVIEW
                && from.url().startsWith("https:")
                && INSECURE.matcher(link.url()).lookingAt()) {
            findings.add(Finding.about(Rule.MIXED_CONTENT, from, link, "an https page embeds it over http"));
        }
    }
}
