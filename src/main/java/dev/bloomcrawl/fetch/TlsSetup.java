package dev.bloomcrawl.fetch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** Sets up TLS: the JVM's certificate authorities and those of {@code fetch.ca_file}, and any client certificate. */
final class TlsSetup {
    private static final int MAX_SESSIONS = 1024;

    private TlsSetup() {}

    static void configure(
            OkHttpClient.Builder client, @Nullable Path caFile, KeyStore.@Nullable PrivateKeyEntry identity) {
        try {
            X509TrustManager trust =
                    new ChainInspector((X509ExtendedTrustManager) managerOf(caFile == null ? null : systemAnd(caFile)));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(identity == null ? null : keyManagersOf(identity), new TrustManager[] {trust}, null);
            context.getClientSessionContext().setSessionCacheSize(MAX_SESSIONS);
            client.sslSocketFactory(new SniSockets(context.getSocketFactory()), trust);
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    private static KeyManager[] keyManagersOf(KeyStore.PrivateKeyEntry identity)
            throws GeneralSecurityException, IOException {
        // The store never leaves memory, so it needs no password.
        char[] noPassword = {};
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("client", identity.getPrivateKey(), noPassword, identity.getCertificateChain());
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, noPassword);
        return factory.getKeyManagers();
    }

    private static KeyStore systemAnd(Path caFile) throws GeneralSecurityException, IOException {
        List<Certificate> authorities = new ArrayList<>(List.of(managerOf(null).getAcceptedIssuers()));
        try (InputStream pem = Files.newInputStream(caFile)) {
            authorities.addAll(CertificateFactory.getInstance("X.509").generateCertificates(pem));
        }
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (int i = 0; i < authorities.size(); i++) {
            store.setCertificateEntry("ca" + i, authorities.get(i));
        }
        return store;
    }

    private static X509TrustManager managerOf(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }
}
