package dev.bloomcrawl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.bloomcrawl.testing.Broker;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Pdfs;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import dev.bloomcrawl.testing.Tool;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The download that {@code scripts/package} makes, read-only and with no Java but its own. It needs the archive of {@code mvn package}. */
@DisabledOnOs(OS.WINDOWS)
class DownloadIT {
    @TempDir
    static Path temp;

    private static Path archive;
    private static Path installed;

    @BeforeAll
    static void packAndUnpack() throws Exception {
        Path checkout = Path.of("").toAbsolutePath();
        archive = checkout.resolve(Tool.run(temp, Map.of(), checkout.resolve("scripts/package"), "--no-build")
                .expect(0)
                .out()
                .strip());
        installed = Files.createDirectory(temp.resolve("my programs"));
        Tool.run(temp, Map.of(), "tar", "xzf", archive, "-C", installed, "--strip-components=1")
                .expect(0);
        Tool.run(temp, Map.of(), "chmod", "-R", "a-w", installed).expect(0);
    }

    @AfterAll
    static void allowDeleting() throws Exception {
        Tool.run(temp, Map.of(), "chmod", "-R", "u+w", installed).expect(0);
    }

    @Test
    void itIsSmallAndNeedsNoOtherFile() throws IOException {
        assertThat(Files.size(archive)).isLessThanOrEqualTo(75_000_000);
        try (Stream<Path> files = Files.walk(installed)) {
            for (Path link : files.filter(Files::isSymbolicLink).toList()) {
                assertThat(link.toRealPath()).startsWith(installed);
            }
        }
        assertThat(installed.resolve("config/settings.schema.json")).exists();
    }

    @Test
    void itCrawlsOverTlsReadsPdfsAndOddCharsetsAndSearches() throws Exception {
        HeldCertificate certificate = new HeldCertificate.Builder()
                .addSubjectAlternativeName("127.0.0.1")
                .build();
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(new HandshakeCertificates.Builder()
                .heldCertificate(certificate)
                .build()
                .sslContext()));
        serve(server, "/", "text/html", "<a href=/tides.pdf>t</a> <a href=/korean>k</a>".getBytes(UTF_8));
        serve(server, "/tides.pdf", "application/pdf", Pdfs.withText("High water at noon", null));
        serve(server, "/korean", "text/html; charset=euc-kr", "<p>서울의 항구".getBytes("x-windows-949"));
        server.start();
        try {
            run(
                    "crawl",
                    "https://127.0.0.1:" + server.getAddress().getPort() + "/",
                    "-o",
                    "tls",
                    "--delay",
                    "0s",
                    "--markdown",
                    "--warc",
                    "--set",
                    "output.documents=true",
                    "--set",
                    "monitor.port=0",
                    "--set",
                    "fetch.ca_file=" + Files.writeString(temp.resolve("ca.pem"), certificate.certificatePem()));
        } finally {
            server.stop(0);
        }

        assertThat(temp.resolve("tls/pages.jsonl")).content(UTF_8).contains("서울의 항구");
        assertThat(run("search", "tls", "high water").out()).contains("/tides.pdf");
        run("export", "tls", "wacz", "-o", "tls.wacz");
        run("export", "tls", "mirror", "-o", "mirror");
        run("report", "tls");
        String hello =
                "{'jsonrpc':'2.0','id':1,'method':'initialize','params':{'protocolVersion':'2025-11-25','capabilities':{},'clientInfo':{'name':'t','version':'1'}}}\n";
        Path request = Files.writeString(temp.resolve("request"), hello.replace('\'', '"'));
        assertThat(Tool.run(temp, bare(), "/bin/sh", "-c", "\"$0\" mcp tls < \"$1\"", launcher(), request)
                        .expect(0)
                        .out())
                .contains("serverInfo");
    }

    @Test
    void itRenders() throws Exception {
        run("demo", "--delay", "0s", "--render", "--set", "render.browser=" + Browsers.assumeOne());

        assertThat(temp.resolve("crawl-demo/pages.jsonl")).content().contains("\"rendered\":true");
    }

    @Test
    void itIsAClusterNodeAndDecodesZstd() throws Exception {
        try (Site site = new Site();
                Broker broker =
                        new Broker(Files.createDirectory(temp.resolve("broker")), Broker.freePort(), Map.of())) {
            site.on(
                    "/",
                    Reply.bytes("text/html", Zstd.compress("<title>Packed</title>".getBytes(UTF_8)))
                            .with("Content-Encoding", "zstd"));
            run("cluster", "start", "news", "--brokers", broker.address(), "--partitions", "1", site.url("/"));
            run("cluster", "join", "news", "--brokers", broker.address());

            assertThat(run("cluster", "export", "news", "--brokers", broker.address())
                            .out())
                    .contains("Packed");
        }
    }

    private static Tool run(Object... words) throws Exception {
        return Tool.run(
                        temp,
                        bare(),
                        Stream.concat(Stream.of(launcher()), Stream.of(words)).toArray())
                .expect(0);
    }

    private static Path launcher() {
        return installed.resolve("bin/bloomcrawl");
    }

    private static Map<String, String> bare() {
        return Map.of(
                "PATH",
                "/nowhere",
                "JAVA_HOME",
                "/nowhere",
                "XDG_CACHE_HOME",
                temp.resolve("cache").toString());
    }

    private static void serve(HttpsServer server, String path, String type, byte[] body) {
        server.createContext(path, exchange -> {
            exchange.getResponseHeaders().set("Content-Type", type);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
    }
}
