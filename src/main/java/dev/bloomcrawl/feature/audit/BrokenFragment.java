package dev.bloomcrawl.feature.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.url.Escapes;
import dev.bloomcrawl.feature.audit.Destination.Verdict;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;
import java.util.HexFormat;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A fragment that names nothing in its page, by the HTML standard's "find a potential indicated element". */
record BrokenFragment(Findings findings, SiteIndex index) implements Check {
    @Override
    public void link(Place from, Link link, Destination to) {
        String written = Objects.requireNonNullElse(to.fragment(), link.fragment());
        Answers.Answer page = to.page();
        if (written.isEmpty() || page == null || to.verdict() != Verdict.GOOD || link.use() != Use.LINK) {
            return;
        }
        if (index.mayHaveId(page, written)) {
            return;
        }
        // What follows :~: is a directive to the browser, and a route is for the page's scripts.
        String fragment = written.split(":~:", 2)[0];
        String decoded = Escapes.decode(fragment);
        boolean needsNoId = fragment.isEmpty()
                || decoded.equalsIgnoreCase("top")
                || fragment.startsWith("/")
                || fragment.startsWith("!");
        if (!needsNoId && Stream.of(fragment, decoded, escaped(fragment)).noneMatch(id -> index.mayHaveId(page, id))) {
            String problem = "nothing in the page has the id " + decoded;
            String endsAt = to.redirects() == 0 ? "" : to.url();
            findings.add(Finding.about(
                            Rule.BROKEN_FRAGMENT,
                            from,
                            link,
                            problem + (endsAt.isEmpty() ? "" : ", after redirects to " + endsAt))
                    .with(new Finding.Break(to.status(), problem, endsAt)));
        }
    }

    /** Returns a fragment as the URL parser leaves it, which is the form that a browser tries first. */
    private static String escaped(String fragment) {
        return fragment.codePoints()
                .mapToObj(c -> c > ' ' && c < 0x7f && "\"<>`".indexOf(c) < 0
                        ? Character.toString(c)
                        : HexFormat.of()
                                .withUpperCase()
                                .withPrefix("%")
                                .formatHex(Character.toString(c).getBytes(UTF_8)))
                .collect(Collectors.joining());
    }
}
