package dev.bloomcrawl.core.scope;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.feature.audit.Audit;
import dev.bloomcrawl.feature.audit.Finding;
import dev.bloomcrawl.feature.audit.Names;
import dev.bloomcrawl.feature.audit.Rule;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each rule of an audit, with what must not set it off. */
class RulesTest extends CrawlTestBase {
    @Test
    void fragmentsFollowTheHtmlStandardThroughRedirects() throws IOException {
        site.on(
                        "/",
                        Reply.links(
                                "/a#sea",
                                "/a#old",
                                "/a#%C3%A9t%C3%A9",
                                "/a#a b",
                                "/a#Top",
                                "/a#",
                                "/a#:~:text=x",
                                "/a#/route",
                                "/b.pdf#page=2",
                                "/moved#sea",
                                "/pinned#none",
                                "/a#SEA",
                                "/a#field",
                                "/moved#none",
                                "/a#none:~:text=x",
                                "#nothing"))
                .on("/a", Reply.html("<p id=sea><a name=old></a><p id=été><p id=a%20b><input name=field>"))
                .on("/moved", Reply.redirect("/a"))
                .on("/pinned", Reply.redirect("/a#sea"))
                .on("/b.pdf", Reply.bytes("application/pdf", new byte[9]));
        assertThat(found(Rule::isError))
                .containsExactlyInAnyOrder(
                        "broken_fragment /a#SEA",
                        "broken_fragment /a#field",
                        "broken_fragment /moved#none",
                        "broken_fragment /a#none:~:text=x",
                        "broken_fragment /#nothing");
    }

    @Test
    void onlyWhatNoBrowserCouldFollowIsMalformed() throws IOException {
        site.on(
                        "/",
                        Reply.links(
                                "http://[bad/",
                                "htps://b.test/",
                                "http://",
                                "mailto:a@b.test",
                                "tel:1",
                                "javascript:void 0",
                                "ftp://b.test/",
                                "",
                                "/cdn-cgi/l/email-protection#1a"))
                .on("/cdn-cgi/l/email-protection", Reply.status(404));
        assertThat(found(Rule::isError))
                .containsExactlyInAnyOrder(
                        "malformed_link http://[bad/", "malformed_link htps://b.test/", "malformed_link http://");
    }

    @Test
    void anOutwardHostThatTurnsRobotsAwayIsAWarningAndIsAskedOnce() throws IOException {
        site.on(
                        "/",
                        Reply.links(
                                "/1",
                                "http://b.test/403",
                                "http://b.test/429#a",
                                "http://b.test/999",
                                "http://b.test/404",
                                "/403"))
                .on("/1", Reply.links("http://b.test/429#b"));
        Stream.of(403, 404, 429, 999).forEach(status -> site.on("/" + status, Reply.status(status)));
        assertThat(found(rule -> rule.isError() || rule == Rule.UNVERIFIED_LINK, "scope.check_external=true"))
                .containsExactlyInAnyOrder(
                        "broken_link http://b.test/404",
                        "broken_link /403",
                        "unverified_link http://b.test/403",
                        "unverified_link http://b.test/429#a",
                        "unverified_link http://b.test/429#b",
                        "unverified_link http://b.test/999");
        assertThat(site.requests("/429")).hasSize(1);
    }

    @Test
    void aRoundTripForACookieIsNoCircle() throws IOException {
        site.on("/", Reply.links("http://b.test/paper", "http://b.test/ping"))
                .answer(
                        "/paper",
                        request -> request.header("Cookie").isEmpty()
                                ? Reply.redirect("http://c.test/check")
                                : Reply.links())
                .on("/check", Reply.redirect("http://b.test/done"))
                .on("/done", Reply.redirect("/paper").with("Set-Cookie", "seen=1"))
                .on("/ping", Reply.redirect("http://c.test/pong"))
                .on("/pong", Reply.redirect("http://b.test/ping"));
        assertThat(found(rule -> rule.isError() || rule == Rule.REDIRECT_CHAIN, "scope.check_external=true"))
                .containsExactly("broken_link http://b.test/ping");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Disallow: /              | threads=8          | robots.txt",
                "Disallow: /*x            | threads=8          | closes most",
                "Disallow:                | limits.max_pages=2 | still queued",
                "Disallow:                | limits.max_depth=1 | limits.max_depth",
                "Disallow:                | limits.max_body=1KB | only its start"
            })
    void aSiteThatWasNotAllSeenIsIncomplete(String robots, String setting, String detail) throws IOException {
        site.on("/robots.txt", Reply.text("User-agent: *\n" + robots))
                .on("/", Reply.links("/x1", "/x2"))
                .on("/x1", Reply.html("<a href=/x3></a>" + "<p>long".repeat(200)));
        assertThat(findings(Rule::isError, setting)).singleElement().satisfies(finding -> {
            assertThat(finding.rule()).isEqualTo(Rule.INCOMPLETE);
            assertThat(finding.detail()).contains(detail);
        });
    }

    @Test
    void oneClosedCornerIsOnlyUnverifiedButAShellOrANofollowSiteIsIncomplete() throws IOException {
        site.on("/robots.txt", Reply.text("User-agent: *\nDisallow: /admin")).on("/", Reply.links("/a", "/admin"));
        assertThat(found(rule -> rule.isError() || rule == Rule.UNVERIFIED_LINK))
                .containsExactly("unverified_link /admin");
        for (String home : List.of(
                "<div id=root></div><script src=app.js></script>",
                "<meta name=robots content=nofollow><a href=/a>a</a>")) {
            dir = Files.createTempDirectory(temp, "crawl");
            site.on("/", Reply.html(home)).on("/app.js", Reply.text(""));
            assertThat(found(Rule::isError)).containsExactly("incomplete /");
        }
    }

    @Test
    void eachWarningIsFoundAndATidyPageHasNone() throws IOException {
        site.on("/robots.txt", Reply.text("Sitemap: /map.txt"))
                .on(
                        "/map.txt",
                        Reply.text("http://a.test/\nhttp://a.test/orphan\nhttp://a.test/r2\nhttp://a.test/hidden"))
                .on(
                        "/",
                        tidy(
                                "Home",
                                "<img src=/i.png alt=''>"
                                        + Stream.of(
                                                        "bare",
                                                        "twin1",
                                                        "twin2",
                                                        "print",
                                                        "r1",
                                                        "soft",
                                                        "about-404s",
                                                        "pointer",
                                                        "hidden")
                                                .map(name -> "<a href=/" + name + ">x</a>")
                                                .collect(Collectors.joining())))
                .on("/bare", Reply.html("<img src=/i.png>"))
                .on("/twin1", tidy("Twin", ""))
                .on("/twin2", tidy("Twin", ""))
                .on("/print", tidy("Home", "<link rel=canonical href=/>"))
                .on("/r1", Reply.redirect("/r2"))
                .on("/r2", Reply.redirect("/"))
                .on("/soft", tidy("Page not found | Harbour", ""))
                .on("/about-404s", tidy("What a 404 page not found means", ""))
                .on("/pointer", tidy("Pointer", "<link rel=canonical href=/hidden>"))
                .on("/hidden", tidy("Hidden", "<meta name=robots content=noindex>"))
                .on("/orphan", tidy("Orphan", ""))
                .on("/i.png", Reply.bytes("image/png", new byte[9]));
        assertThat(found(rule -> true))
                .containsExactlyInAnyOrder(
                        "missing_title /bare",
                        "missing_description /bare",
                        "missing_h1 /bare",
                        "missing_alt /i.png",
                        "duplicate_title /twin1",
                        "duplicate_title /twin2",
                        "duplicate_description /twin1",
                        "duplicate_description /twin2",
                        "duplicate_content /twin1",
                        "duplicate_content /twin2",
                        "redirect_chain /r1",
                        "soft_404 /soft",
                        "bad_canonical /hidden",
                        "bad_sitemap_entry /r2",
                        "bad_sitemap_entry /hidden",
                        "orphan_page /orphan");
    }

    private static Reply tidy(String title, String more) {
        return Reply.html("<title>%1$s</title><meta name=description content='About %1$s'><h1>%1$s</h1><p>%2$s</p>%3$s"
                .formatted(title, Prose.of(title, 30), more));
    }

    /** Returns each finding's rule and link, or else its page. */
    private List<String> found(Predicate<Rule> rules, String... settings) throws IOException {
        return findings(rules, settings).stream()
                .map(finding -> finding.rule().label() + " "
                        + (finding.link().isEmpty() ? finding.page().url() : finding.link())
                                .replace("http://a.test", ""))
                .toList();
    }

    private List<Finding> findings(Predicate<Rule> rules, String... settings) throws IOException {
        crawl(Stream.concat(Stream.of("output.audit=true", "scope.assets=true"), Stream.of(settings))
                .toArray(String[]::new));
        List<Finding> findings = new ArrayList<>();
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(dir), variables);
                ScratchTable table = new ScratchTable(Files.createTempDirectory(temp, "table"))) {
            Audit audit = new Audit(
                    records,
                    table,
                    Audit.Options.of(records.settings().check(), List.of(), new Names(null), null, null));
            audit.run();
            audit.findings.forEach(findings::add);
        }
        return findings.stream().filter(finding -> rules.test(finding.rule())).toList();
    }
}
