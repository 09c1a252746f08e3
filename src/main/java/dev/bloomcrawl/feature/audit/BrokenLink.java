package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.url.Escapes;
import dev.bloomcrawl.feature.audit.Destination.Verdict;
import dev.bloomcrawl.feature.audit.Finding.Break;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;
import java.util.regex.Pattern;

/** A link that ends in an error, a status of 400 or more or a host that does not answer; or a file for which a page comes. */
record BrokenLink(Audit audit) implements Check {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{.*}}|\\$\\{.*}|\\{%.*%}|<%.*%>");

    @Override
    public void link(Place from, Link link, Destination to) {
        if (to.verdict() == Verdict.BROKEN && link.use() != Use.CANONICAL) {
            audit.findings.add(
                    PLACEHOLDER.matcher(Escapes.decode(link.url())).find()
                            ? Finding.about(
                                    Rule.UNVERIFIED_LINK,
                                    from,
                                    link,
                                    "it has a template's placeholder, which a script may fill in")
                            : Finding.about(Rule.BROKEN_LINK, from, link, to.detail())
                                    .with(to.asBreak()));
        } else if (link.use().isFile() && to.verdict() == Verdict.GOOD && to.isPage()) {
            String problem = "a page came in the place of this file";
            String endsAt = to.redirects() == 0 ? "" : to.url();
            // Another site may show robots a page where it gives a visitor the file.
            audit.findings.add(
                    audit.index.isOnSite(link.url())
                            ? Finding.about(
                                            Rule.BROKEN_LINK,
                                            from,
                                            link,
                                            problem + (endsAt.isEmpty() ? "" : ", after redirects to " + endsAt))
                                    .with(new Break(to.status(), problem, endsAt))
                            : Finding.about(Rule.UNVERIFIED_LINK, from, link, problem));
        }
    }
}
