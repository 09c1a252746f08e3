package dev.bloomcrawl.feature.login;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signing in by a form, the end of a session, and links that a signed-in crawl leaves alone. */
class FormLoginTest extends CrawlTestBase {
    private static final String PASSWORD = "s3cret-é&x";
    private static final String LOGIN =
            "fetch.login={url: 'http://a.test/login', fields: {user: ann, pass: '${PASSWORD}'}, signed_in: '#out'}";
    private static final String FORM = """
            <form action=/search><input name=q></form>
            <form method=post action=/session><input type=hidden name=token value=t7><input name=user>
            <input type=password name=pass><input type=checkbox name=stay checked><input type=checkbox name=spam>
            <select name=realm><option>staff<option>guest</select><input name=off value=1 disabled>
            <button name=go value=in>Sign in</button><button name=go value=reset>Forgot it</button></form>""";

    /** By cookie: the requests that a session has left. */
    private final Map<String, AtomicInteger> sessions = new ConcurrentHashMap<>();

    private int requestsASession = 1000;
    private Supplier<Reply> signedOut = () -> Reply.html("<p>Permission denied");
    private String extraLinks = "";

    @BeforeEach
    void servePortal() {
        variables.put("PASSWORD", PASSWORD);
        site.on("/login", Reply.html(FORM)).answer("/session", this::signIn).answer("*", this::document);
    }

    @Test
    void theFormIsSentAsABrowserWouldAndThePasswordReachesNoFile() throws IOException {
        assertThat(documentsIn(crawl(LOGIN, "output.markdown=true", "output.warc=true")))
                .isEqualTo(20);
        assertThat(site.requests("/session"))
                .singleElement()
                .extracting(Site.Request::body)
                .isEqualTo("token=t7&user=ann&pass=s3cret-%C3%A9%26x&stay=on&realm=staff&go=in");
        try (Stream<Path> files = Files.walk(dir)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                try (InputStream in = file.toString().endsWith(".gz")
                        ? new GZIPInputStream(Files.newInputStream(file))
                        : Files.newInputStream(file)) {
                    assertThat(new String(in.readAllBytes(), ISO_8859_1))
                            .as("%s", file)
                            .doesNotContain("s3cret");
                }
            }
        }
    }

    @Test
    void theFieldsAreInThePagesCharset() {
        site.on("/login", Reply.bytes("text/html; charset=windows-1252", FORM.getBytes(ISO_8859_1)));
        crawl(LOGIN);
        assertThat(site.requests("/session").get(0).body()).contains("pass=s3cret-%E9%26x");
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 302, 401})
    void aSessionThatEndsIsBegunAgainByOneWorker(int status) {
        requestsASession = 9;
        signedOut = () -> status == 302 ? Reply.redirect("/login") : Reply.html(status, "<p>Permission denied");
        assertThat(documentsIn(crawl(LOGIN, "output.markdown=true", "politeness.per_host=4")))
                .isEqualTo(20);
        assertThat(site.requests("/session")).hasSizeBetween(3, 5);
    }

    @Test
    void aWrongPasswordStopsARecrawlBeforeAnythingIsOverwritten() throws IOException {
        crawl(LOGIN, "output.markdown=true");
        String before = Files.readString(dir.resolve("pages.jsonl"));
        variables.put("PASSWORD", "stale");
        sessions.values().forEach(left -> left.set(0));
        assertThatThrownBy(() -> recrawl(RecrawlFilter.all()))
                .isInstanceOf(CrawlException.class)
                .hasMessageContaining("signed_in")
                .hasMessageNotContaining("stale");
        assertThat(dir.resolve("pages.jsonl")).hasContent(before);
        assertThat(site.requests("/session")).hasSize(2);
        variables.put("PASSWORD", PASSWORD);
        assertThat(documentsIn(resume())).isEqualTo(40);
    }

    @Test
    void aFormThatLeadsToAnotherSiteIsNotSent() {
        site.on("/login", Reply.html(FORM.replace("/session", "http://b.test/session")));
        assertThatThrownBy(() -> crawl(LOGIN)).hasMessageContaining("http://b.test");
        assertThat(site.requests("/session")).isEmpty();
    }

    @Test
    void signedInAloneGuardsExportedCookiesAndADeletedCookieIsGone() throws IOException {
        Path cookies = Files.writeString(temp.resolve("cookies.txt"), "a.test\tFALSE\t/\tFALSE\t0\ts\tmine\n");
        sessions.put("s=mine", new AtomicInteger(1000));
        site.answer("/doc/5", request -> document(request).with("Set-Cookie", "s=; Max-Age=0; Path=/"));
        assertThatThrownBy(() -> crawl(
                        "fetch.cookies_file=" + cookies,
                        "fetch.login={signed_in: '#out'}",
                        "output.text=true",
                        "threads=1"))
                .hasMessageContaining("cookies_file");
        assertThat(site.requests("/doc/6").get(0).header("Cookie")).isEmpty();
        assertThat(dir.resolve("pages.jsonl")).content().doesNotContain("Permission denied");
    }

    @Test
    void linksThatActAreCountedExplainedAndReleasedByASetting() {
        extraLinks = "<a rel=nofollow href=/a>a</a><a data-method=delete href=/b>b</a><a href='/c?do=edit'>c</a>"
                + "<a href=/d>Delete</a><a href=/how-to-delete-a-user>read</a>";
        crawl(LOGIN);
        assertThat(site.asked())
                .contains("/how-to-delete-a-user")
                .doesNotContain("/a", "/b", "/c?do=edit", "/d", "/signout");
        assertThat(status.totals().skipped(SkipReason.UNSAFE))
                .as("five on each of 22 pages")
                .isEqualTo(110);
        assertThat(why("http://a.test/b")).contains("scope.unsafe_links");
        assertThat(resume("scope.unsafe_links=true").targets()).contains("/a", "/b", "/c?do=edit", "/d");
        assertThat(status.totals().skipped(SkipReason.UNSAFE)).isZero();
    }

    @Test
    void aFormThatAScriptBuildsIsFilledInTheBrowser() {
        Browsers.assumeOne();
        site.on("/login", Reply.html("""
                <div id=root></div><script>
                root.innerHTML = '<form><input name=user><input type=password name=pass><button>Go</button></form>';
                root.firstChild.onsubmit = async event => {
                  event.preventDefault();
                  await fetch('/session', {method: 'POST', body: 'token=t7&' + new URLSearchParams(new FormData(event.target))});
                  root.innerHTML = '<a id=out></a>';
                }</script>"""));
        assertThat(documentsIn(crawl(LOGIN, "render.mode=auto", "output.markdown=true")))
                .isEqualTo(20);
    }

    private Reply signIn(Site.Request request) {
        if (!request.body().matches("token=t7&user=ann&pass=s3cret-(%C3%A9|%E9)%26x.*")) {
            return Reply.html(FORM);
        }
        String cookie = "s=" + sessions.size();
        sessions.put(cookie, new AtomicInteger(requestsASession));
        return Reply.redirect("/").with("Set-Cookie", cookie);
    }

    private Reply document(Site.Request request) {
        if (sessions.getOrDefault(request.header("Cookie"), new AtomicInteger()).decrementAndGet() < 0) {
            return signedOut.get();
        }
        return Reply.html("<nav><a id=out href=/signout>Leave</a>" + extraLinks
                + IntStream.range(0, 20)
                        .mapToObj(n -> "<a href=/doc/" + n + ">doc</a>")
                        .collect(Collectors.joining())
                + "</nav><main>" + Prose.of(request.target(), 40));
    }

    private static long documentsIn(Pages pages) {
        return pages.lines().stream()
                .map(line -> Map.entry(
                        line.get("url").asString().substring("http://a.test".length()),
                        line.path("markdown").asString("")))
                .filter(page -> page.getKey().startsWith("/doc/")
                        && page.getValue().contains(Prose.of(page.getKey(), 9).strip()))
                .count();
    }
}
