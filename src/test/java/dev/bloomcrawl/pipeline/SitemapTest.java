package dev.bloomcrawl.pipeline;

import static dev.bloomcrawl.testing.Reply.bytes;
import static dev.bloomcrawl.testing.Reply.gzip;
import static dev.bloomcrawl.testing.Reply.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Reply;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SitemapTest extends CrawlTestBase {
    @BeforeEach
    void nameIt() {
        site.on("/robots.txt", text("Sitemap: http://a.test/maps/s"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<urlset><url><loc>http://a.test/1</loc></url><url><loc>http://a.test/2 b</loc></url><url><loc>http://b.test/</loc></url></urlset>",
                "\ufeff\n <?xml version='1.0'?><?xml-stylesheet href='s'?><!-- <html> --><urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'"
                        + " xmlns:i='http://www.google.com/schemas/sitemap-image/1.1'><url><loc>\n http://a.test/1 </loc>"
                        + "<i:image><i:loc>http://a.test/pic</i:loc></i:image></url><url><loc><![CDATA[/2 b]]></loc></url></urlset>",
                "\ufeffhttp://a.test/1\r\n\r\nnonsense\r\nhttp://a.test/2 b\r\n",
                "<rss><channel><item><link>http://a.test/1</link></item><item><link>http://a.test/2 b</link></item></channel></rss>",
                "<feed xmlns='http://www.w3.org/2005/Atom'><link rel='self' href='http://a.test/self'/><entry><updated>+999999999-01-01T00:00:00Z</updated><link rel='replies' href='/c'/><link rel='alternate' href='/1'/></entry>"
                        + "<entry><link href='http://a.test/2%20b'/></entry></feed>"
            })
    void everyFormIsReadPlainOrGzippedFromRobotsTxtOrAsASeed(String sitemap) {
        byte[] plain = sitemap.getBytes(UTF_8);
        int round = 0;
        for (Reply reply : new Reply[] {
            bytes("text/html", plain),
            bytes("application/x-gzip", gzip(plain)),
            bytes("text/xml", gzip(plain)).with("Content-Encoding", "gzip")
        }) {
            site.on("/maps/s", reply);
            dir = temp.resolve("named" + ++round);
            assertThat(crawl().targets()).containsExactlyInAnyOrder("/", "/1", "/2%20b");
            dir = temp.resolve("seed" + round);
            assertThat(crawl("http://a.test/maps/s").targets()).containsExactlyInAnyOrder("/1", "/2%20b");
            assertThat(site.requests("/maps/s")).hasSize(2 * round);
        }
        assertThat(warnings.all()).isEmpty();
    }

    @Test
    void indexesLeadOnToOtherHostsButNotForEver() {
        site.on("/maps/s", index("http://cdn.test/more", "/maps/s", "/deep"))
                .on("/more", text("http://a.test/1?a=b|c"))
                .answer(
                        "*",
                        request ->
                                request.target().startsWith("/deep") ? index(request.target() + "x") : Reply.links());
        assertThat(crawl().targets()).containsExactlyInAnyOrder("/", "/1?a=b|c");
        assertThat(warnings.text()).contains("nested more than 5");
    }

    @Test
    void theyCanBeTurnedOff() {
        crawl("politeness.sitemaps=false");
        assertThat(site.asked()).containsExactly("/");
    }

    @Test
    void aPageThatStandsInForAMissingSitemapIsNotLost() {
        site.on("/maps/s", Reply.redirect("/home"))
                .on("/home", Reply.links("/a"))
                .on("/", Reply.status(500), Reply.links("/home"));
        assertThat(crawl().targets()).containsExactlyInAnyOrder("/", "/home", "/a");
    }

    @Test
    void aSitemapIsReadEvenIfAPageLinkedToItFirstOrItsRootComesLate() {
        site.on("/", Reply.links("/posts.xml"))
                .on("/maps/s", Reply.status(500), Reply.status(500), index("/posts.xml"))
                .on("/posts.xml", text("<!--" + " ".repeat(5000) + "--><urlset><url><loc>/1</loc></url></urlset>"));
        assertThat(crawl().targets()).containsExactlyInAnyOrder("/", "/posts.xml", "/1");
    }

    @Test
    void aBrokenOneGivesWhatCameBeforeAndIsReported() {
        site.on("/maps/s", text("<urlset><url><loc>http://a.test/1</loc></url><url><<"));
        assertThat(crawl().targets()).containsExactlyInAnyOrder("/", "/1");
        assertThat(status.totals().get(Count.SITEMAPS_REFUSED)).isEqualTo(1);
    }

    @Test
    void entitiesAreRefusedAndNothingIsFetchedForThem() {
        String doctype = "<!DOCTYPE urlset [<!ENTITY x SYSTEM '" + site.url("/leak")
                + "'><!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]>";
        site.on("/maps/s", text(doctype + "<urlset><url><loc>http://a.test/&x;&b;</loc></url></urlset>"));
        crawl();
        assertThat(site.asked()).containsExactlyInAnyOrder("/", "/maps/s");
        assertThat(warnings.text()).contains("entities");
    }

    private static Reply index(String... urls) {
        return text("<sitemapindex><sitemap><loc>" + String.join("</loc></sitemap><sitemap><loc>", urls)
                + "</loc></sitemap></sitemapindex>");
    }
}
