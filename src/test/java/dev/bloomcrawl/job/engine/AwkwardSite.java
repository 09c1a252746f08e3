package dev.bloomcrawl.job.engine;

import static dev.bloomcrawl.testing.Reply.links;
import static dev.bloomcrawl.testing.Reply.redirect;

import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.util.List;

/**
 * A small site with every kind of unfinished business: a retry, redirect chains, a cookie, a sitemap and a second host.
 * It keeps no state, so a request that is repeated gets the same answer. The stored crawl directory was made from it.
 */
public final class AwkwardSite {
    public static String[] settings() {
        return new String[] {
            "http://a.test/",
            "http://b.test/b",
            "dedup.expected_urls=1",
            "dedup.stripes=1",
            "dedup.false_positive_rate=1e-9",
            "fetch.retries=2"
        };
    }

    /** URL, status, error and attempts. */
    public static final List<String> LINES = List.of(
            "http://a.test/ 200 - 1",
            "http://a.test/1 200 - 1",
            "http://a.test/2 200 - 1",
            "http://a.test/3 200 - 1",
            "http://a.test/down 500 - 3",
            "http://a.test/gate 200 - 1",
            "http://a.test/inside 200 - 1",
            "http://a.test/listed 200 - 1",
            "http://a.test/login 302 - 1",
            "http://a.test/old 302 - 1",
            "http://a.test/older 302 - 1",
            "http://b.test/b 200 - 1",
            "http://b.test/moved 200 - 1");

    private AwkwardSite() {}

    public static void serve(Site site) {
        site.on("/robots.txt", Reply.text("User-agent: *\nDisallow: /private\nSitemap: http://a.test/map.txt\n"))
                .on("/map.txt", Reply.text("http://a.test/listed\nhttp://a.test/1\n"))
                .on("/", links("/down", "/older", "/private", "/gate", "/1"))
                .on("/b", links("http://a.test/1", "/b"))
                .on("/1", links("/", "/2"))
                .on("/2", links("/1", "/3", "/older", "/down"))
                .on("/3", links("/", "/1", "/2", "/gate", "/listed", "http://b.test/moved"))
                .on("/down", Reply.status(500))
                .on("/older", redirect("/old"))
                .on("/old", redirect("http://b.test/moved"))
                .on("/login", redirect("/gate").with("Set-Cookie", "s=1"))
                .answer(
                        "/gate",
                        request -> request.header("Cookie").equals("s=1") ? links("/inside") : redirect("/login"));
    }

    public static List<String> linesOf(Pages pages) {
        return pages.urls().stream()
                .sorted()
                .map(url -> pages.fields(url, "url", "status", "error", "attempts"))
                .toList();
    }
}
