package dev.bloomcrawl.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ChainInspectorTest {
    @TempDir
    Path temp;

    @Test
    void onlyAChainThatNamesItsMissingIssuerIsOneThatABrowserWouldComplete() throws Exception {
        keytool("-alias ca -dname CN=ca -ext bc:c");
        keytool("-alias named -dname CN=named -signer ca -ext AIA=caIssuers:uri:http://ca.test/ca.cer");
        keytool("-alias plain -dname CN=plain -signer ca");
        KeyStore keys = KeyStore.getInstance(temp.resolve("keys").toFile(), "password".toCharArray());
        assertThat(isExcused(keys, "named")).isTrue();
        assertThat(isExcused(keys, "named", "ca")).isFalse();
        assertThat(isExcused(keys, "plain")).isFalse();
        assertThat(isExcused(keys, "ca")).isFalse();
    }

    private static boolean isExcused(KeyStore keys, String... sent) throws Exception {
        TrustManagerFactory system = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        system.init((KeyStore) null);
        List<X509Certificate> chain = new ArrayList<>();
        for (String alias : sent) {
            chain.add((X509Certificate) keys.getCertificate(alias));
        }
        CertificateException refusal = catchThrowableOfType(
                CertificateException.class,
                () -> new ChainInspector((X509ExtendedTrustManager) system.getTrustManagers()[0])
                        .checkServerTrusted(chain.toArray(X509Certificate[]::new), "ECDHE_ECDSA", (Socket) null));
        return Failure.lacksOnlyAnIntermediate(
                Failure.of(refusal, Failure.Stage.CONNECTING, null).detail());
    }

    private void keytool(String words) throws Exception {
        List<String> command = Stream.concat(
                        Stream.of(Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString()),
                        Stream.of(("-genkeypair -keyalg EC -keystore keys -storepass password " + words).split(" ")))
                .toList();
        assertThat(new ProcessBuilder(command).directory(temp.toFile()).start().waitFor())
                .isZero();
    }
}
