package dev.bloomcrawl.fetch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.FakeNetwork;
import dev.bloomcrawl.testing.Reply;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** TLS servers that are particular about their clients. */
class HandshakeTest extends CrawlTestBase {
    private final HeldCertificate authority =
            new HeldCertificate.Builder().certificateAuthority(0).build();
    private ServerSocket server;
    private String trustIt;

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"intranet", "my_site.test"})
    void everyHostNameIsSentInTheHandshake(String host) throws IOException {
        // Java's own TLS server refuses a name with an underscore, so this one only reads the first message.
        server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        network = new FakeNetwork((InetSocketAddress) server.getLocalSocketAddress());
        crawl("https://" + host + "/", "fetch.retries=0", "fetch.timeout=1s");
        try (Socket client = server.accept()) {
            DataInputStream hello = new DataInputStream(client.getInputStream());
            hello.skipNBytes(3);
            assertThat(new String(hello.readNBytes(hello.readUnsignedShort()), ISO_8859_1))
                    .contains(host);
        }
    }

    @Test
    void aCertificateWithOnlyACommonNameIsNamedAsSuch() throws IOException {
        serve(signed().commonName("a.test"), false);
        crawl("https://a.test/", trustIt);
        assertThat(status.parked().causes().get("https://a.test")).contains("only a common name");
    }

    @Test
    void aClientCertificateIsShownWhenAskedFor() throws IOException {
        serve(signed().addSubjectAlternativeName("a.test"), true);
        assertThat(crawl("https://a.test/", trustIt).lines()).isEmpty();
        HeldCertificate own = signed().build();
        Path certificate = Files.writeString(temp.resolve("own.pem"), own.certificatePem());
        Path key = Files.writeString(temp.resolve("own.key"), own.privateKeyPkcs8Pem());
        assertThat(resume("fetch.client_cert=" + certificate, "fetch.client_key=" + key)
                        .fields("/", "status"))
                .isEqualTo("200");
    }

    @Test
    void aServerThatRequiresHttp1IsAskedAgainThatWay() throws IOException {
        serve(signed().addSubjectAlternativeName("a.test"), false, "h2");
        assertThat(crawl("https://a.test/", trustIt, "fetch.retries=0").fields("/", "status", "attempts"))
                .isEqualTo("200 1");
    }

    private HeldCertificate.Builder signed() {
        return new HeldCertificate.Builder().signedBy(authority);
    }

    private void serve(HeldCertificate.Builder certificate, boolean wantsClient, String... protocols)
            throws IOException {
        trustIt = "fetch.ca_file=" + Files.writeString(temp.resolve("ca.pem"), authority.certificatePem());
        SSLServerSocket secure = (SSLServerSocket) new okhttp3.tls.HandshakeCertificates.Builder()
                .heldCertificate(certificate.build())
                .addTrustedCertificate(authority.certificate())
                .build()
                .sslContext()
                .getServerSocketFactory()
                .createServerSocket(0, 50, InetAddress.getLoopbackAddress());
        secure.setNeedClientAuth(wantsClient);
        server = secure;
        network = new FakeNetwork((InetSocketAddress) server.getLocalSocketAddress());
        new Thread(() -> {
                    while (!server.isClosed()) {
                        try (Socket plain = server.accept()) {
                            answer((SSLSocket) plain, List.of(protocols));
                        } catch (IOException | UncheckedIOException refused) {
                            // Some handshakes are meant to fail.
                        }
                    }
                })
                .start();
    }

    private void answer(SSLSocket socket, List<String> protocols) throws IOException {
        socket.setHandshakeApplicationProtocolSelector((same, offered) ->
                offered.stream().filter(protocols::contains).findFirst().orElse(""));
        socket.startHandshake();

        DataInputStream in = new DataInputStream(socket.getInputStream());
        if (socket.getApplicationProtocol().equals("h2")) {
            in.skipNBytes(24);
            socket.getOutputStream().write(HexFormat.of().parseHex("000000040000000000"));
            // Answers each HEADERS frame with RST_STREAM and the code HTTP_1_1_REQUIRED.
            while (true) {
                int lengthAndType = in.readInt();
                in.readByte();
                int stream = in.readInt();
                in.skipNBytes(lengthAndType >>> 8);
                if ((lengthAndType & 0xff) == 1) {
                    socket.getOutputStream().write(HexFormat.of().parseHex("0000040300%08x0000000d".formatted(stream)));
                    socket.setSoTimeout(200);
                }
            }
        }
        BufferedReader request = new BufferedReader(new InputStreamReader(in, UTF_8));
        if (request.lines().anyMatch(String::isEmpty)) {
            Reply.links().with("Connection", "close").handle(null, socket.getOutputStream());
        }
    }
}
