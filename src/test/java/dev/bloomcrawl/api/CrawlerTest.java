package dev.bloomcrawl.api;

import static dev.bloomcrawl.testing.Reply.links;
import static dev.bloomcrawl.testing.Reply.redirect;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.Crawler;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.model.FetchError;
import dev.bloomcrawl.model.Page;
import dev.bloomcrawl.model.Statistics;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The library, through its public types alone. */
@Timeout(120)
class CrawlerTest {
    private final Site site = new Site();
    private final Queue<Page> pages = new ConcurrentLinkedQueue<>();

    @TempDir
    Path dir;

    @AfterEach
    void close() throws IOException {
        site.close();
    }

    private Crawler.Builder builder() {
        return Crawler.builder()
                .seeds(site.url("/"))
                .directory(dir)
                .set("politeness.delay", "0s")
                .set("threads", "4")
                .set("fetch.retries", "0")
                .onPage(pages::add);
    }

    private List<String> heard() {
        return pages.stream()
                .map(page -> page.url().substring(site.url("").length()))
                .toList();
    }

    private Page page(String target) {
        return List.copyOf(pages).get(heard().indexOf(target));
    }

    @Test
    void aPageHasItsStatusHeadersBodyAndDocumentEvenAfterTheCrawl() {
        byte[] large = new byte[3 << 20];
        new Random(1).nextBytes(large);
        site.on("/", links("/latin", "/large", "/old", "/missing", "/broken"))
                .on(
                        "/latin",
                        Reply.bytes(
                                        "text/html",
                                        Reply.gzip("<meta charset=latin1><base href=/b/><h1>caf\u00e9</h1><img src=x>"
                                                .getBytes(ISO_8859_1)))
                                .with("Content-Encoding", "gzip")
                                .with("X-Tag", "one"))
                .on("/large", Reply.bytes("video/mp4", large))
                .on("/old", redirect("/new"))
                .on("/missing", Reply.status(404))
                .on("/broken", (request, out) -> out.close());

        Statistics end = builder().build().run();

        assertThat(heard()).containsExactlyInAnyOrder("/", "/latin", "/large", "/old", "/new", "/missing", "/broken");
        assertThat(List.of(end.pages(), end.queued(), end.errors())).containsExactly(7L, 0L, 1L);
        Page latin = page("/latin");
        assertThat(latin.document().select("h1").text()).isEqualTo("caf\u00e9");
        assertThat(latin.document().select("img").attr("abs:src")).isEqualTo(site.url("/b/x"));
        assertThat(latin.document()).isSameAs(latin.document());
        assertThat(latin.header("x-TAG")).isEqualTo("one");
        assertThat(latin.headers()).containsEntry("x-tag", List.of("one"));
        assertThat(latin.referrer() + " " + latin.depth()).isEqualTo(site.url("/") + " 1");
        assertThat(page("/large").body()).isEqualTo(large);
        assertThat(page("/large").document().text()).isEmpty();
        assertThat(page("/old").status() + " " + page("/old").header("Location"))
                .isEqualTo("302 /new");
        assertThat(page("/missing").status()).isEqualTo(404);
        assertThat(page("/broken").error()).isEqualTo(FetchError.PROTOCOL);
        assertThatThrownBy(() -> latin.follow("/late")).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aPageIsNotReadBeforeThePageThatLinksToIt() {
        // Enough links for the first to be queued while the last is judged.
        String[] many = IntStream.range(0, 100).mapToObj(n -> "/" + n).toArray(String[]::new);
        site.on("/", links("/list")).on("/list", links(many)).on("/0", links("/deeper"));
        CountDownLatch deeperIsJudged = new CountDownLatch(1);
        AtomicBoolean wasOvertaken = new AtomicBoolean();
        builder()
                .follow(link -> {
                    if (link.url().endsWith("/deeper")) {
                        deeperIsJudged.countDown();
                    } else if (link.url().endsWith("/99")) {
                        Await.until(() -> !site.requests("/0").isEmpty());
                        wasOvertaken.set(isOpenedSoon(deeperIsJudged));
                    }
                    return true;
                })
                .build()
                .run();

        assertThat(wasOvertaken).isFalse();
        assertThat(site.asked()).containsOnlyOnce("/deeper");
    }

    private static boolean isOpenedSoon(CountDownLatch latch) {
        try {
            return latch.await(500, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void thePredicateJudgesLinksRedirectsAndWhatACallbackOffers() {
        site.on("/", links("/yes", "/no", "/hop")).on("/hop", redirect("/no/2"));
        Set<String> asked = ConcurrentHashMap.newKeySet();
        builder()
                .follow(link -> {
                    asked.add(link.depth() + " " + link.url() + " " + link.referrer());
                    return !link.url().contains("/no");
                })
                .onPage(page -> List.of("offered", "no/3", "mailto:a@b.test", "http://elsewhere.test/")
                        .forEach(page::follow))
                .build()
                .run();

        assertThat(site.asked()).containsExactlyInAnyOrder("/", "/yes", "/hop", "/offered");
        assertThat(asked)
                .contains("1 " + site.url("/no") + " " + site.url("/"))
                .noneMatch(link -> link.contains("elsewhere"));
    }

    static Stream<Throwable> failures() {
        return Stream.of(new IOException("full"), new CancellationException("mine"), new AssertionError("wrong"));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aThrowingCallbackEndsTheRunAndIsCalledAgainOnResume(Throwable failure) {
        site.tree(40, 0);
        Crawler failing = builder()
                .onPage(page -> {
                    if (page.url().endsWith("/7")) {
                        if (failure instanceof Exception exception) {
                            throw exception;
                        }
                        throw (Error) failure;
                    }
                    pages.add(page);
                })
                .build();
        assertThatThrownBy(failing::run)
                .isInstanceOf(CrawlException.class)
                .hasCause(failure)
                .hasMessageContaining(site.url("/7"));
        assertThat(Pages.in(dir).targets()).doesNotContain("/7");

        assertThat(builder().resume().build().run().pages()).isEqualTo(40);
        assertThat(Pages.in(dir).targets()).hasSize(40).hasSameElementsAs(heard());
    }

    @Test
    void aCallbackCanCloseAndAnotherCrawlerCarriesOn() {
        site.tree(200, 1);
        AtomicReference<Crawler> self = new AtomicReference<>();
        self.set(builder()
                .onPage(page -> {
                    pages.add(page);
                    if (pages.size() >= 20) {
                        self.get().close();
                    }
                })
                .build());
        Statistics stopped = self.get().run();
        assertThat(stopped.queued()).isPositive();
        assertThat(stopped.pages()).isEqualTo(pages.size());
        assertThatThrownBy(self.get()::run).hasMessageContaining("resume()");
        assertThatThrownBy(builder()::build).isInstanceOf(ConfigException.class).hasMessageContaining("resume()");

        builder().resume().build().run();
        assertThat(heard()).hasSize(200).doesNotHaveDuplicates();
    }

    @Test
    void closeWaitsForACallbackThatOutlastsTheGrace() throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        Crawler crawler = builder()
                .onPage(page -> {
                    entered.countDown();
                    Thread.sleep(4500);
                    pages.add(page);
                })
                .build();
        CompletableFuture<Statistics> run = CompletableFuture.supplyAsync(crawler::run);
        entered.await();
        crawler.close();
        assertThat(heard()).containsExactly("/");
        builder().resume().build().close();
        assertThat(run.get().errors()).isZero();
    }

    @Test
    void addedSeedsAreDurableAndWidenTheScope() {
        site.on("/a/", links("1", "/b/1")).on("/c/", links("1"));
        try (Crawler unused = Crawler.builder()
                .seeds(site.url("/z/"))
                .directory(dir)
                .set("scope.mode", "prefix")
                .set("politeness.delay", "0s")
                .build()) {
            assertThatThrownBy(() -> unused.add(site.url("/never"), "ftp://a.test/"))
                    .isInstanceOf(ConfigException.class);
            assertThat(unused.add(site.url("/a/"), site.url("/z/"))).isTrue();
            assertThat(unused.statistics().queued()).isEqualTo(2);
        }
        AtomicReference<Crawler> self = new AtomicReference<>();
        self.set(Crawler.builder()
                .directory(dir)
                .resume()
                .onPage(page -> self.get().add(site.url("/c/")))
                .build());
        self.get().run();

        assertThat(site.asked()).containsExactlyInAnyOrder("/z/", "/a/", "/a/1", "/c/", "/c/1");
        assertThat(self.get().add(site.url("/late"))).isFalse();
    }

    @Test
    void anAddThatRacesWithTheEndIsCrawledOrRefused() throws Exception {
        Crawler crawler = builder().build();
        CompletableFuture<Statistics> run = CompletableFuture.supplyAsync(crawler::run);
        int accepted = 0;
        while (crawler.add(site.url("/" + accepted))) {
            Thread.sleep(++accepted);
        }
        assertThat(run.get().pages()).isEqualTo(accepted + 1);
        assertThat(run.get().queued()).isZero();
    }

    @Test
    void settingsComeFromYamlAndLaterCallsWin() throws IOException {
        site.tree(30, 0);
        Files.writeString(dir.resolve("s.txt"), site.url("/"));
        Path yaml = Files.writeString(
                dir.resolve("c.yml"),
                "seeds_file: s.txt\nlimits: {max_pages: 3}\noutput: {dir: out}\npoliteness: {delay: 0s}");
        assertThatThrownBy(Crawler.builder().config(yaml).set("thread", "1")::build)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("did you mean threads");

        Crawler.builder().config(yaml).set("limits.max_pages", "5").build().run();
        assertThat(Pages.in(dir.resolve("out")).lines()).hasSize(5);
    }

    @Test
    void aCallbackMayWaitForAnotherThreadsFollowWhileTheCrawlStops() throws Exception {
        AtomicReference<Crawler> crawler = new AtomicReference<>();
        Thread runner = Thread.currentThread();
        crawler.set(builder()
                .follow(link -> true)
                .onPage(page -> {
                    crawler.get().stop();
                    // Once the grace is over, the running thread waits for this callback without a time limit.
                    Await.until(() -> runner.getState() == Thread.State.WAITING
                            && Stream.of(runner.getStackTrace())
                                    .anyMatch(frame -> frame.getClassName().endsWith("Callbacks")));
                    CompletableFuture.runAsync(() -> page.follow("/more")).get();
                })
                .build());
        assertThat(crawler.get().run().queued()).isPositive();
    }
}
