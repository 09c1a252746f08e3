package dev.bloomcrawl.feature.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each kind of request that a page can make either passes the crawl's own fetcher, or goes nowhere. */
class RenderRulesTest extends CrawlTestBase {
    @BeforeAll
    static void needsABrowser() {
        Browsers.assumeOne();
    }

    /** The crawl's fake network leads to another server, so whatever reaches these listeners came from the browser itself. */
    @Test
    void theBrowserHasNoWayOutOfItsOwn() throws IOException {
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        try (Site tcp = new Site();
                DatagramSocket udp = new DatagramSocket(0, loopback)) {
            String page = """
                <link rel=prefetch href=OUT/prefetch><link rel=preconnect href=OUT><link rel=dns-prefetch href=OUT><link rel=prerender href=OUT/prerender>
                <link rel=manifest href=OUT/manifest><script type=speculationrules>{"prefetch": [{"urls": ["/speculated"]}]}</script>
                <iframe src=OUT/frame></iframe><iframe sandbox=allow-scripts srcdoc="<script>fetch('OUT/sandboxed')</script>"></iframe>
                <img src=OUT/image><a id=down download href=OUT/download></a><a id=ping ping=OUT/ping href=#x></a>
                <iframe name=sink></iframe><form id=form method=post action=OUT/form target=sink></form>
                <script>
                const worker = code => URL.createObjectURL(new Blob([code]));
                const tried = [
                  () => fetch('OUT/fetch'), () => fetch('OUT/kept', {keepalive: true}), () => fetch('OUT/delete', {method: 'DELETE'}),
                  () => navigator.sendBeacon('OUT/beacon'), () => new EventSource('OUT/events'),
                  () => new WebSocket('OUT/socket'.replace('http', 'ws')), () => new WebTransport('https://127.0.0.1:UDP/'),
                  () => new Worker(worker("fetch('OUT/worker'); new WebSocket('OUT/w'.replace('http', 'ws'))")),
                  () => new SharedWorker(worker("fetch('OUT/shared')")), () => navigator.serviceWorker.register('/service.js'),
                  () => down.click(), () => ping.click(), () => form.submit(),
                  () => {
                    const peer = new RTCPeerConnection({iceServers: [{urls: 'stun:127.0.0.1:UDP'},
                      {urls: 'turn:OUT?transport=tcp'.replace('http://', ''), username: 'u', credential: 'c'}]});
                    peer.createDataChannel('d');
                    return peer.setLocalDescription();
                  }];
                tried.forEach(each => Promise.resolve().then(each).catch(() => 0));
                document.title = 'tried ' + tried.length;
                </script>""".replace("OUT", tcp.url("")).replace("UDP", String.valueOf(udp.getLocalPort()));
            site.on("/", Reply.html(page)).on("/service.js", RenderTest.script("fetch('" + tcp.url("/service") + "')"));
            assertThat(crawl(tcp.url("/"), "render.mode=always", "limits.max_pages=1", "politeness.per_host=8")
                            .fields("/", "title"))
                    .isEqualTo("tried 14");

            assertThat(tcp.connections()).isZero();
            udp.setSoTimeout(100);
            assertThatThrownBy(() -> udp.receive(new DatagramPacket(new byte[2048], 2048)))
                    .isInstanceOf(SocketTimeoutException.class);
            assertThat(site.asked())
                    .contains("/fetch", "/frame", "/worker", "/sandboxed")
                    .doesNotContain(
                            "/delete",
                            "/beacon",
                            "/events",
                            "/socket",
                            "/image",
                            "/form",
                            "/ping",
                            "/download",
                            "/prefetch",
                            "/speculated");
            assertThat(site.requests())
                    .allMatch(request -> request.header("User-Agent").startsWith("bloomcrawl"));
        }
    }

    @Test
    void robotsTxtTheGuardExcludeAndPolitenessHoldForScripts() {
        fake.name("inside.test", "10.0.0.1");
        site.on("/robots.txt", Reply.text("User-agent: *\nDisallow: /no"))
                .on(
                        "/",
                        RenderTest.app(
                                "for (const url of ['/no', 'http://cdn.test/no', '/logout', 'http://inside.test/', '/1', '/2', '/3', 'http://cdn.test/yes']) fetch(url)"));
        crawl("render.mode=always", "scope.exclude=[logout]", "politeness.delay=300ms", "render.timeout=1s");
        assertThat(site.asked()).containsExactlyInAnyOrder("/", "/1", "/2", "/3", "/yes");
        assertThat(fake.allowed).doesNotContain("10.0.0.1");
        List<Site.Request> own = site.requests().stream()
                .filter(request -> request.target().matches("/\\d"))
                .toList();
        assertThat(own.get(2).nanos() - site.requests("/robots.txt").get(0).nanos())
                .as("three delays at least")
                .isGreaterThan(900_000_000);
        assertThat(status.totals().get(Totals.Count.PAGES_WITH_MISSES)).isEqualTo(1);
    }

    @Test
    void aPagesRequestsGoThroughTheProxy() {
        site.on("http://a.test/", RenderTest.app("fetch('/api').then(r => r.text()).then(t => document.title = t)"))
                .on("http://a.test/api", Reply.text("proxied"));
        assertThat(crawl("render.mode=auto", "fetch.proxy=http://proxy.test:3128")
                        .fields("/", "title"))
                .isEqualTo("proxied");
    }

    @Test
    void scriptsUseTheCrawlsCookiesButCannotReadTheHttpOnlyOnes() {
        site.on("/", Reply.links("/set").with("Set-Cookie", "session=s; HttpOnly"))
                .on("/set", Reply.links("/app").with("Set-Cookie", "token=t"))
                .on(
                        "/app",
                        RenderTest.app("document.title = document.cookie; document.cookie = 'own=o'; fetch('/api')"));
        assertThat(crawl("render.mode=auto").fields("/app", "title")).isEqualTo("token=t");
        assertThat(site.requests("/api").get(0).header("Cookie").split("; ", -1))
                .containsExactlyInAnyOrder("session=s", "token=t", "own=o");
    }

    @Test
    void aForeignPageGetsNeitherOurCredentialsNorAnotherSitesStorage() {
        site.on(
                        "/",
                        RenderTest.app(
                                        "localStorage.k = sessionStorage.k = window.name = 'leak'; fetch('/own'); root.innerHTML = '<a href=http://b.test/b>b</a>'")
                                .with("Set-Cookie", "s=1"))
                .on(
                        "/b",
                        RenderTest.app(
                                "document.title = 'saw ' + [localStorage.k, sessionStorage.k, window.name].join(''); fetch('http://a.test/forged', {method: 'POST', credentials: 'include', mode: 'no-cors'})"));
        Pages pages = crawl(
                "render.mode=auto",
                "render.tabs=1",
                "scope.mode=any",
                "fetch.auth=[{origin: \"http://a.test\", bearer: x}]");
        assertThat(pages.fields("/b", "title")).isEqualTo("saw");
        assertThat(site.requests("/own").get(0).header("Authorization")).isEqualTo("Bearer x");
        assertThat(site.requests("/forged").get(0).headers()).doesNotContainKeys("Authorization", "Cookie");
    }
}
