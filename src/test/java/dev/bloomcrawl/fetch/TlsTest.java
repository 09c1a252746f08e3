package dev.bloomcrawl.fetch;

import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.okForContentType;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.FakeNetwork;
import dev.bloomcrawl.testing.SocksProxy;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest extends CrawlTestBase {
    private static WireMockServer server;
    private static String trustIt;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        HeldCertificate authority =
                new HeldCertificate.Builder().certificateAuthority(0).build();
        HeldCertificate own = new HeldCertificate.Builder()
                .addSubjectAlternativeName("a.test")
                .signedBy(authority)
                .build();
        KeyStore keys = KeyStore.getInstance("JKS");
        keys.load(null, null);
        keys.setKeyEntry(
                "own", own.keyPair().getPrivate(), "password".toCharArray(), new Certificate[] {own.certificate()});
        Path keyFile = folder.resolve("keys.jks");
        try (OutputStream out = Files.newOutputStream(keyFile)) {
            keys.store(out, "password".toCharArray());
        }
        trustIt = "fetch.ca_file=" + Files.writeString(folder.resolve("ca.pem"), authority.certificatePem());
        server = new WireMockServer(options()
                .bindAddress("127.0.0.1")
                .httpDisabled(true)
                .dynamicHttpsPort()
                .keystorePath(keyFile.toString()));
        server.start();
        server.stubFor(get(anyUrl()).willReturn(okForContentType("text/html", "<a href=/1><a href=/2><a href=/3>")));
    }

    @AfterAll
    static void stop() {
        server.stop();
    }

    @BeforeEach
    void leadEverythingThere() {
        network = new FakeNetwork(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.httpsPort()));
        server.resetRequests();
    }

    @Test
    void httpsWithAPrivateAuthorityUsesHttp2() {
        assertThat(crawl("https://a.test/", trustIt).targets()).containsExactlyInAnyOrder("/", "/1", "/2", "/3");
        assertThat(server.getAllServeEvents())
                .hasSize(6)
                .allMatch(event -> event.getRequest().getProtocol().equals("HTTP/2.0"));
    }

    @Test
    void httpsGoesThroughASocksProxy() throws IOException {
        try (SocksProxy proxy =
                new SocksProxy(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.httpsPort()))) {
            network = new FakeNetwork(proxy.address());

            assertThat(crawl("https://a.test/", trustIt, "fetch.proxy=socks5h://proxy.test")
                            .lines())
                    .hasSize(4);
            assertThat(proxy.asked).containsOnly("name a.test:443");
        }
    }

    @Test
    void anUntrustedCertificateParksTheHostAndNamesTheSetting() {
        assertThat(crawl("https://a.test/").lines()).isEmpty();
        assertThat(status.parked().causes().get("https://a.test")).contains("TLS", "fetch.ca_file");
        assertThat(resume(trustIt).lines()).hasSize(4);
    }

    @Test
    void aCertificateForAnotherNameIsFinal() {
        assertThat(crawl("https://b.test/", trustIt, "politeness.robots=false").fields("/", "error", "attempts"))
                .isEqualTo("tls 1");
        assertThat(server.getAllServeEvents()).isEmpty();
    }

    @Test
    void aPageIsRenderedOverHttpsWithAPrivateAuthority() {
        Browsers.assumeOne();
        server.stubFor(get("/app")
                .willReturn(
                        ok("<script>fetch('/1').then(r => document.title = isSecureContext + ' ' + r.status)</script>")
                                .withHeader("Content-Type", "text/html")));
        assertThat(crawl("https://a.test/app", trustIt, "render.mode=auto").fields("/app", "title"))
                .isEqualTo("true 200");
    }
}
