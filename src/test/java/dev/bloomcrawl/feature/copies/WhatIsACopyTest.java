package dev.bloomcrawl.feature.copies;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Pairs of pages that differ in one thing. A template has {@code {this|that}} where they differ. */
class WhatIsACopyTest extends CrawlTestBase {
    private static final String MENU = "<div>" + "<div><a href=#c>Category</a></div>".repeat(30) + "</div>";

    private static final List<String> DIFFERENCES = List.of(
            "<p>Length: {20|45} mm",
            "<p>Departs at {10:02|10:07}",
            "<p>Served from {12:00 to 14:00|18:00 to 22:00}",
            "<p>Valid until {2026-01-31|2026-02-28}",
            "<p>Downloaded {12|13} times",
            "<p>Thread: {½|¾} inch",
            "<p>Offset: {-|+}5",
            "<p>" + Prose.of("more", 40) + "It holds {2|3} litres. " + Prose.of("yet more", 40),
            "<p><span>{19|29}</span><sup>99</sup>",
            "<table><tr><td>Response<td>{5|8} ms</table>",
            "<select><option {selected|}>20 mm<option {|selected}>45 mm</select>",
            "<button>Buy for ${19|29}</button>",
            "<input type=text readonly value={20|45}>",
            "<img src=/{red|blue}.png>",
            "<img src=/picture?id={1|2}>",
            "<img src=/blank.gif data-src=/{red|blue}.png>",
            "<img src=photo.png>",
            "<img src='data:image/gif;base64,{AAAA|BBBB}'>",
            "<picture><source srcset='/{red|blue}.webp 2x'><img src=/any.png></picture>",
            "<div style='background: url(/{red|blue}.png)'></div>",
            "<svg><circle r={4|9} /></svg>",
            "<video src=/{one|two}.mp4></video>",
            "<iframe src=//b.test/embed/{one|two}></iframe>",
            "<a href=/{one|two}.zip>Download</a>",
            "<a href=tool.zip>Download</a>",
            "<a href=//b.test/{one|two}>Buy</a>",
            "<form action=/buy/{one|two}><button>Buy</button></form>");

    @Test
    void pagesThatDifferInAFigureAPictureOrADownloadAreNoCopies() {
        assertThat(copiesAmong(DIFFERENCES, WhatIsACopyTest::article)).isEmpty();
    }

    @Test
    void norAreTheyIfTheDifferenceIsNotTakenForContent() {
        List<String> differences = DIFFERENCES.stream()
                .filter(each -> !each.contains("/buy/") && !each.contains("Buy</a>"))
                .toList();
        assertThat(copiesAmong(
                        differences,
                        (prose, part) -> Reply.html(MENU + "<div class=top><h1>Bolt</h1><div class=meta>" + part
                                + "</div></div><article><p>" + prose + "</article>")))
                .isEmpty();
    }

    @Test
    void pagesThatLeadElsewhereOrSaySomethingElseAreNoCopies() {
        List<String> differences = List.of(
                "<a href=/{one|two}>Go on</a>",
                "<a href=/next?id={1|2}>Go on</a>",
                "<a href='/watch?v={a1b2c3d4e5|f6g7h8i9j0}'>Watch</a> <a href='/embed?v={a1b2c3d4e5|f6g7h8i9j0}'>Embed</a>",
                "<a href='/app#/{one|two}'>Open</a>",
                "<a href=mailto:{ann|bob}@a.test>Write</a>",
                "<p>Colour: {red|blue}",
                "<p>{In|Out of} stock",
                "<pre>{start|stop}()</pre>");
        assertThat(copiesAmong(differences, WhatIsACopyTest::article)).isEmpty();
    }

    @Test
    void linksToTheSamePathCountUnlessTheyOnlyChangeTheView() {
        List<String> targets = List.of("/?t=a", "/?t=b", "/?t=c", "/?t=d", "/?t=e", "/?t=e&print=1");
        List<String> links = List.of("/?t=x", "/?t=y", "/?t=c&get=1", "/?t=d&get=1", "/?t=e&print=1", "/?t=e");
        site.on("/", Reply.links(targets.toArray(String[]::new)));
        for (int i = 0; i < targets.size(); i++) {
            site.on(targets.get(i), article(Prose.of(i / 2, 60), "<a href='" + links.get(i) + "'>Switch</a>"));
        }
        Pages pages = crawl("dedup.pages=mark", "threads=1");
        assertThat(targets.stream().filter(target -> pages.of(target).has("duplicate_of")))
                .containsExactly("/?t=e&print=1");
    }

    @Test
    void stampsVisitorsAndTheFrameMakeNoOtherPage() {
        List<String> differences = List.of(
                "<p>Printed at {10:02|10:07}",
                "<p>{|Printed on 3 May 2026 at 10:07}",
                "<p>Page generated in {0.021|0.034} seconds.",
                "<footer>Served at <time>{2026-05-03T10:02:11Z|2026-05-03T10:07:40Z}</time></footer>",
                "<p>" + Prose.of("more", 30) + "{colour|color}",
                "<a href='/next?PHPSESSID={a1b2c3d4e5|f6g7h8i9j0}'>Go on</a>",
                "<a href=next.html>Go on</a>",
                "<img src=/same.png><img width=1 src=/count?{1|2}>",
                "<input type=hidden name=token value={1|2}>",
                "<nav><a href=/{one|two}>Page {1|2}</a></nav>",
                "</main><aside><img src=/{one|two}.png>{3|4} users are online</aside>",
                "</main><div id=footer>{3|4} users are online</div>");
        assertThat(copiesAmong(differences, WhatIsACopyTest::article)).isEqualTo(differences);
    }

    @Test
    void pagesWhoseFieldsDifferAreNoCopies() {
        List<String> differences = List.of("</main><footer><b>{red|blue}</b></footer>");
        assertThat(copiesAmong(differences, WhatIsACopyTest::article, "output.extract.colour=footer b"))
                .isEmpty();
    }

    @Test
    void documentsAreCopiesOnlyIfAllButAStampAgrees() {
        List<String> same = List.of("{|}", "Printed at {10:02|10:07}");
        List<String> other = List.of(
                "Total due: ${100|975}.00",
                "Length {20|45}",
                "See http://b.test/{one|two}",
                "![](/{red|blue}.png)",
                "![](photo.png)",
                "[Get it](tool.zip)");
        assertThat(copiesAmong(
                        Stream.concat(same.stream(), other.stream()).toList(),
                        (prose, part) -> Reply.text(prose + "\n" + part).with("Content-Type", "text/markdown"),
                        "output.documents=true",
                        "output.text=true"))
                .isEqualTo(same);
    }

    /** Serves the two pages of each template from two folders, and returns the templates that gave a copy. */
    private List<String> copiesAmong(
            List<String> templates, BiFunction<String, String, Reply> page, String... settings) {
        List<String> targets = new ArrayList<>();
        for (int i = 0; i < templates.size(); i++) {
            for (int side = 1; side <= 2; side++) {
                String target = "/" + side + "/" + i;
                targets.add(target);
                site.on(
                        target,
                        page.apply(Prose.of(i, 600), templates.get(i).replaceAll("\\{(.*?)\\|(.*?)}", "$" + side)));
            }
        }
        site.on("/", Reply.links(targets.toArray(String[]::new)));
        Pages pages = crawl(Stream.concat(Stream.of("dedup.pages=mark"), Stream.of(settings))
                .toArray(String[]::new));
        return targets.stream()
                .filter(target -> pages.of(target).has("duplicate_of"))
                .map(target -> templates.get(Integer.parseInt(target.substring(3))))
                .toList();
    }

    private static Reply article(String prose, String part) {
        return Reply.html("<main><h1>Bolt</h1><p>" + prose + "</p>" + part + "</main>");
    }
}
