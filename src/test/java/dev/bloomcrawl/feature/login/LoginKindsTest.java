package dev.bloomcrawl.feature.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kinds of login that a browser manages, a login's outages, and where its password may go. */
class LoginKindsTest extends CrawlTestBase {
    private static final String PASSWORD = "k7Hq2Zr9";
    private static final String FIELDS = "<input name=user><input type=password name=pass>";
    private static final String FORM = "<form method=post action=/session>" + FIELDS + "<button>Go</button></form>";
    private static final String UNCHECKED =
            "fetch.login={url: 'http://a.test/login', fields: {user: ann, pass: '${PASSWORD}'}}";
    private static final String LOGIN = UNCHECKED.replace("}}", "}, signed_in: '#me'}");
    private static final String RENDER = "render.mode=auto";
    private static final String POST = "fetch('/session', {method: 'POST', body: pass.value})";

    private final AtomicInteger session = new AtomicInteger(1);
    private String loginPage = FORM;
    private String membersPart = "";

    @BeforeEach
    void serveMembers() {
        variables.put("PASSWORD", PASSWORD);
        site.answer("/login", request -> isMember(request) ? Reply.redirect("/") : Reply.html(loginPage))
                .answer("/session", this::signIn)
                .answer("*", this::membersPage);
    }

    @Test
    void theEntriesAreThoseOfTheHtmlStandard() {
        loginPage = """
                <form id=f method=post action=/session><input type=hidden name=_charset_>
                <div disabled><input type=hidden name=token value=t></div>
                <fieldset disabled><legend><input name=legend value=1></legend><input name=off value=1></fieldset>
                <template><input name=inert value=1></template>
                <select name=realm><option selected>a<option selected>b</select>
                <input type=radio name=r value=1 checked><input type=radio name=r value=2 checked>
                <input name=user><input type=password name=pass><button type=odd name=go value=in>Go</button></form>
                <input form=f name=outside value=1>""";
        assertAllRead(crawl(LOGIN));
        Site.Request sent = site.requests("/session").get(0);
        assertThat(sent.body())
                .isEqualTo("_charset_=UTF-8&token=t&legend=1&realm=b&r=2&user=ann&pass=k7Hq2Zr9&go=in&outside=1");
        assertThat(sent.headers())
                .containsEntry("Sec-Fetch-Site", "same-origin")
                .containsEntry("Origin", "http://a.test");
    }

    @Test
    void aLoginThatAsksForTheNameFirstSignsInAndANewsletterGetsNothing() {
        loginPage = "<form method=post action=/news><input name=user><button>Subscribe</button></form>"
                + "<form method=post action=/name><input name=user><button>Next</button></form>";
        site.on(
                "/name",
                Reply.html(
                        "<form method=post action=/session><input type=hidden name=t value=1><input type=password name=pass></form>"));
        assertAllRead(crawl(UNCHECKED));
        assertThat(site.requests("/name").get(0).body()).isEqualTo("user=ann");
        assertThat(site.requests("/session").get(0).body()).isEqualTo("t=1&pass=" + PASSWORD);
        assertThat(site.asked()).doesNotContain("/news");
    }

    @Test
    void aWrongPasswordInTheSecondStepIsARefusal() {
        loginPage = "<form method=post action=/name><input name=user autocomplete=username></form>";
        site.on("/name", Reply.html("<form method=post><input type=password name=pass></form>"));
        assertThatThrownBy(() -> crawl(UNCHECKED)).hasMessageContaining("did not accept the fields");
        assertThat(site.requests("/name")).hasSize(2);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "<input id=user><button id=go>Continue</button><script>go.onclick = () => document.body.innerHTML = `<input type=password id=pass><button onclick=\"POST.then(() => location = '/')\">Sign in</button>`</script>",
                "<div><input id=user><input type=password id=pass hidden><button id=go>Next</button></div><script>go.onclick = () => pass.hidden ? pass.hidden = false : POST.then(() => location = '/')</script>",
                "<input id=user><button onclick=\"location = '/second'\">Next</button>"
            })
    void scriptsMayAskForTheNameFirstToo(String page) {
        Browsers.assumeOne();
        loginPage = scripted(page);
        site.on("/second", Reply.html("<form method=post action=/session><input type=password name=pass></form>"));
        assertAllRead(crawl(LOGIN, RENDER));
    }

    @ParameterizedTest
    @CsvSource({"http://a.test/back, true", "http://evil.test/back, false", "http://id.test/logout, false"})
    void aFormThatPostsItselfIsSentToTheSeedsSiteAndNowhereElse(String action, boolean signsIn) {
        site.on(
                        "/session",
                        Reply.html(
                                "<body onload=document.forms[0].submit()><form method=post action=" + action
                                        + "><input type=hidden name=proof value=p><noscript><button>Continue</button></noscript></form>"))
                .answer("/back", request -> request.body().equals("proof=p") ? welcome() : Reply.status(400));
        String login = LOGIN.replace("a.test", "id.test");
        if (signsIn) {
            assertAllRead(crawl(login));
        } else {
            assertThatThrownBy(() -> crawl(login)).hasMessageContaining("nothing matched signed_in");
            assertThat(site.asked()).doesNotContain("/back", "/logout");
        }
    }

    @Test
    void aFormToSignUpIsNotSent() {
        String signUp = FORM.replace("/session", "/new").replace("Go", "Create account");
        loginPage = signUp + FORM + signUp;
        assertAllRead(crawl(LOGIN));
        assertThat(site.asked()).doesNotContain("/new");
    }

    @Test
    void aFormThatWouldPutThePasswordIntoAUrlIsNotSent() {
        loginPage = FORM.replace("method=post", "");
        assertThatThrownBy(() -> crawl(LOGIN)).hasMessageContaining("--render");
        assertThat(site.asked()).containsOnly("/login");
    }

    @Test
    void aRefusalNamesItsStatusAndNotTheLoginsUrl() throws IOException {
        variables.put("PASSWORD", "stale");
        variables.put("KEY", "hush");
        site.on("/login?key=hush", Reply.html(FORM));
        assertThatThrownBy(() -> crawl(LOGIN.replace("/login", "/login?key=${KEY}")))
                .hasMessageContaining("HTTP 422")
                .hasMessageNotContaining("hush");
        assertThat(Files.readString(dir.resolve("crawl.yml"))).doesNotContain("hush");
    }

    @Test
    void withoutSignedInACrawlResumesAndReadsAPageThatChangesThePassword() {
        membersPart = "<form method=post action=/change><input type=password name=new></form>";
        crawl(UNCHECKED, "limits.max_pages=1");
        assertAllRead(resume("limits.max_pages=100"));
        assertThat(site.requests("/session")).hasSize(1);
    }

    @Test
    void robotsTxtHoldsForAllButTheLogin() {
        membersPart = "<a href=/drafts>x</a>";
        site.on("/robots.txt", Reply.text("User-agent: *\nDisallow: /login\nDisallow: /session\nDisallow: /drafts"));
        assertAllRead(crawl(LOGIN));
        assertThat(site.asked()).doesNotContain("/drafts");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/login", "/session"})
    void aLoginThatStaysDownEndsTheRunAndAShortOutageIsWaitedOut(String target) {
        Reply down = Reply.status(503);
        site.on(target, down);
        assertThat(crawl(LOGIN, "fetch.outage_wait=1s").lines()).isEmpty();
        assertThat(why("/")).contains("the login is unavailable");
        site.on(target, down, target.equals("/login") ? Reply.html(FORM) : welcome());
        assertAllRead(resume("fetch.outage_wait=2m"));
    }

    @Test
    void whyNamesTheSignThatKeptALinkOut() {
        membersPart = "<a href='/w?action=watch'>Watch</a><a href=/topics/3/follow>Follow</a>"
                + "<a href='/watch?v=1'>Watch</a><a href=/wiki/Delete>Delete</a>";
        crawl(LOGIN);
        assertThat(site.asked()).contains("/watch?v=1").doesNotContain("/w?action=watch", "/topics/3/follow");
        assertThat(why("/wiki/Delete")).contains("names the action \"Delete\"");
        assertThat(why("a.test/a")).isEqualTo(why("http://a.test/a"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"#logout", "nav #logout"})
    void aSelectorThatYamlTakesForACommentIsRefused(String selector) throws IOException {
        Path file = Files.writeString(temp.resolve("c.yml"), "fetch:\n  login:\n    signed_in: " + selector + "\n");
        assertThatThrownBy(() -> new Configuration(variables).read(file))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(":3: fetch.login.signed_in");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                // A form with no method, which a script sends.
                "<form id=f>FIELDS<button>Go</button></form><script>"
                        + "f.onsubmit = e => { e.preventDefault(); POST.then(() => location = '/') }</script>",
                // No form, and buttons that do other things.
                "FIELDS<button aria-label='Show password'>o</button><button id=go>Sign in</button><button>Forgot it?</button>"
                        + "<script>go.onclick = () => POST.then(() => location = '/')</script>",
                // The script sets the session's cookie.
                "FIELDS<button id=go>Go</button><script>"
                        + "go.onclick = () => { document.cookie = 's=1; path=/'; location = '/' }</script>",
                // The session begins where the script goes.
                "FIELDS<button id=go>Go</button><script>go.onclick = () => location = '/ticket'</script>",
                // The markup's own target refuses the form.
                "<form id=f method=post action=/refuses>FIELDS<button>Go</button></form><script>"
                        + "f.addEventListener('submit', () => f.action = '/session')</script>"
            })
    void aLoginThatNeedsItsScriptsWorksInTheBrowser(String page) {
        Browsers.assumeOne();
        loginPage = scripted(page);
        site.on("/ticket", welcome()).on("/refuses", Reply.status(403));
        assertAllRead(crawl(LOGIN, RENDER));
        assertThat(site.asked()).noneMatch(target -> target.contains(PASSWORD));
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "f.submit()",
                "fetch('/session/' + pass.value)",
                "fetch('/session?q=' + encodeURIComponent(JSON.stringify({p: pass.value})))",
                "location = '/session?p=' + pass.value"
            })
    void aScriptCannotPutThePasswordIntoAUrl(String code) {
        Browsers.assumeOne();
        loginPage = scripted("<form id=f>FIELDS<button>Go</button></form><script>"
                + "f.onsubmit = e => { e.preventDefault(); " + code + " }</script>");
        assertThatThrownBy(() -> crawl(LOGIN, RENDER))
                .isInstanceOf(CrawlException.class)
                .hasMessageContaining("into a URL");
        assertThat(site.asked()).noneMatch(target -> target.contains(PASSWORD));
    }

    @Tag("slow")
    @Test
    void aSessionThatEndsBetweenAPageAndItsDataIsBegunAgain() {
        Browsers.assumeOne();
        Site.Handler endSession = (request, out) -> {
            session.incrementAndGet();
            Reply.status(401).handle(request, out);
        };
        site.on("/a", app("/api")).on("/api", endSession, Reply.text("The minutes"));
        Pages pages = crawl(LOGIN, RENDER);
        assertThat(pages.fields("/a", "title", "render_error")).isEqualTo("The minutes -");
        assertThat(site.requests("/session")).hasSize(2);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(ints = {401, 500})
    void aPageWhoseDataKeepsFailingGetsARenderError(int status) {
        Browsers.assumeOne();
        site.on("/a", app("/api")).on("/api", Reply.status(status));
        assertThat(crawl(LOGIN, RENDER, "fetch.retries=0").fields("/a", "render_error"))
                .contains("/api", "" + status);
    }

    @Tag("slow")
    @Test
    void anotherSitesFailureCountsOnlyForAPageThatStaysNearlyEmpty() {
        Browsers.assumeOne();
        membersPart = "<script>fetch('http://b.test/api')</script>";
        site.on("/a", app("http://b.test/api")).on("/api", Reply.status(500));
        Pages pages = crawl(LOGIN, "render.mode=always", "fetch.retries=0");
        assertThat(pages.fields("/a", "render_error")).contains("b.test/api");
        assertThat(pages.fields("/b", "render_error")).isEqualTo("-");
    }

    private static Reply app(String api) {
        return Reply.html("<a id=me href=/>Home</a><div id=root></div><script>fetch('" + api + "')"
                + ".then(r => r.ok ? r.text() : Promise.reject()).catch(() => 'Could not load')"
                + ".then(text => root.textContent = document.title = text)</script>");
    }

    private static String scripted(String page) {
        return page.replace("FIELDS", FIELDS.replace("name=pass", "name=pass id=pass"))
                .replace("POST", POST);
    }

    private boolean isMember(Site.Request request) {
        return request.header("Cookie").contains("s=" + session);
    }

    private Reply signIn(Site.Request request) {
        return request.body().contains(PASSWORD) ? welcome() : Reply.status(422);
    }

    private Reply welcome() {
        return Reply.redirect("/").with("Set-Cookie", "s=" + session + "; Path=/");
    }

    private Reply membersPage(Site.Request request) {
        return isMember(request)
                ? Reply.html("<title>in</title><nav id=me><a href=/a>a</a><a href=/b>b</a></nav>"
                        + Prose.of(request.target(), 80) + membersPart)
                : Reply.redirect("/login");
    }

    private static void assertAllRead(Pages pages) {
        assertThat(List.of("/", "/a", "/b"))
                .allSatisfy(target -> assertThat(pages.fields(target, "title")).isEqualTo("in"));
    }
}
