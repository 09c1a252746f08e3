package dev.bloomcrawl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Shop;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From a URL to a table, by the commands. */
@Tag("slow")
class TableTest {
    @TempDir
    Path temp;

    final Site site = Shop.stock(new Site(), "price");

    @AfterEach
    void close() throws IOException {
        site.close();
    }

    @Test
    void getPrintsOnePageAndAsksForNoOther() throws Exception {
        site.on("/old", Reply.redirect("/rope/3")).on("/lost", Reply.status(404));
        assertThat(run(0, "get @/old").out()).startsWith("# Rope 3");
        assertThat(site.asked()).containsExactly("/old", "/rope/3");
        assertThat(run(0, "get @/ --select h2>a::attr(href)").out().lines())
                .hasSize(4)
                .contains(site.url("/rope/2"));
        assertThat(run(1, "get @/ --select h5").err()).contains("matches h5");
        assertThat(run(1, "get @/lost").err()).contains("404");
        assertThat(run(2, "get @/ --select //h2").err()).contains("XPath");
    }

    @Test
    void eachItemIsARowAndOnlyKeptPagesAreExported() throws Exception {
        Files.writeString(temp.resolve("rows.yml"), """
                output:
                  extract:
                    name: h1::text
                    items:
                      selector: li.item
                      fields: {sku: {selector: .meta, regex: 'SKU (\\w+)'}, price: {selector: .price, type: number}}
                """);
        run(0, "crawl @/ -o shop --delay 0s -c rows.yml");
        assertThat(csv("--rows items"))
                .hasSize(13)
                .contains("sku,price,page", "R0,," + site.url("/"), "R5,1205.5," + site.url("/?page=1"));
        assertThat(run(2, "export shop csv --rows name").err()).contains("those are items");
        assertThat(run(2, "export shop csv --columns nmae").err()).contains("no column nmae");

        assertThat(run(0, "recrawl shop --set scope.keep=[/rope/]").err()).contains("scope.keep");
        assertThat(run(0, "export shop urls").out().lines()).hasSize(12).allMatch(url -> url.contains("/rope/"));
        assertThat(csv("--match /7$ --columns name,url")).containsExactly("name,url", "Rope 7," + site.url("/rope/7"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"files", "warc"})
    void anOfflinePassAsksForNothingEvenAfterAStop(String output) throws Exception {
        run(0, "crawl @/ -o shop --delay 0s --set output." + output + "=true");
        int requests = site.requests().size();
        Files.writeString(temp.resolve("examples.yml"), site.url("/rope/1") + ": {maker: Mühle B}");
        Files.writeString(
                temp.resolve("learned.yml"), run(0, "learn shop examples.yml").out());
        run(0, "recrawl shop --offline -c learned.yml --max-pages 5");
        run(0, "resume shop --max-pages 1000");
        assertThat(site.requests()).hasSize(requests);
        assertThat(csv("--match rope --columns maker")).hasSize(13).contains("Mühle A", "Mühle L");

        run(0, "recrawl shop --offline --set output.extract.name=h1");
        assertThat(csv("--match rope --columns name,maker")).contains("Rope 2,Mühle C");
        run(0, "recrawl shop");
        assertThat(site.requests("/rope/2")).hasSize(2);
    }

    @Test
    void getSignsInAndAnOfflinePassDoesNot() throws Exception {
        Reply form = Reply.html("<form method=post><input name=user><input name=password type=password></form>");
        Reply home = Reply.html("<a class=logout>Leave</a><h1>Ledger</h1>");
        site.answer(
                        "/login",
                        request -> request.body().isEmpty()
                                ? form
                                : Reply.redirect("/ledger").with("Set-Cookie", "s=1"))
                .answer(
                        "/ledger",
                        request -> request.headers().containsKey("Cookie") ? home : Reply.redirect("/login"));
        Files.writeString(
                temp.resolve("login.yml"),
                "fetch: {login: {url: '%s', fields: {user: ann, password: hemp}, signed_in: a.logout}}"
                        .formatted(site.url("/login")));
        assertThat(run(0, "get @/ledger --select h1 -c login.yml").out()).isEqualTo("Ledger\n");
        run(0, "crawl @/ledger -o shop --delay 0s --set output.files=true -c login.yml");
        int requests = site.requests().size();
        run(0, "recrawl shop --offline --set output.extract.name=h1 -c login.yml");
        assertThat(csv("--columns name")).containsExactly("name", "Ledger");
        assertThat(site.requests()).hasSize(requests);
    }

    @Test
    void anOfflinePassNeedsSavedBodies() throws Exception {
        run(0, "crawl @/ -o shop --delay 0s");
        assertThat(run(2, "recrawl shop --offline").err()).contains("output.files");
        assertThat(Pages.in(temp.resolve("shop")).lines()).hasSize(15);
    }

    @Test
    void aRenderedPageIsGotAndReadAgainAsItWasRendered() throws Exception {
        String render = " --render --set render.browser=" + Browsers.assumeOne();
        site.on(
                "/app",
                Reply.html(
                        "<div id=root></div><script>root.innerHTML = '<h1>Ti' + 'des</h1><p>High water is at noon.'</script>"));
        assertThat(run(0, "get @/app --select h1" + render).out()).isEqualTo("Tides\n");
        run(0, "crawl @/app -o shop --delay 0s --set output.files=true" + render);
        int requests = site.requests().size();
        run(0, "recrawl shop --offline --set output.extract.name=h1");
        assertThat(csv("--columns name,rendered")).containsExactly("name,rendered", "Tides,true");
        assertThat(site.requests()).hasSize(requests);
    }

    @Test
    void aSelectorThatStopsMatchingIsNamedUntilItIsMended() throws Exception {
        assertThat(run(0, "crawl @/ -o shop --delay 0s --set output.extract.cost=.price")
                        .err())
                .doesNotContain("cost");
        Shop.stock(site, "amount");
        assertThat(run(0, "recrawl shop").err()).contains("cost", "no longer matches on 15 of the 15 pages");
        assertThat(run(0, "why shop @/rope/1").out()).contains("no longer matches");
        assertThat(run(0, "recrawl shop").err()).contains("cost", "matches on none");
        assertThat(run(0, "recrawl shop --set output.extract.cost=.amount").err())
                .doesNotContain("cost");
    }

    /** Returns its lines, after the byte order mark. */
    private List<String> csv(String flags) throws Exception {
        String text = run(0, "export shop csv " + flags).out();
        assertThat(text).startsWith("\ufeff");
        return text.substring(1).lines().toList();
    }

    private Child run(int status, String words) throws Exception {
        return Child.run(temp, status, words.replace("@", site.url("")).split(" "));
    }
}
