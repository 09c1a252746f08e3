package dev.bloomcrawl.fetch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.Socket;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Date;
import java.util.HexFormat;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;

/** Trusts exactly what another manager does. Of the chains that it refuses, it names those that a browser would complete. */
final class ChainInspector extends X509ExtendedTrustManager {
    /** The chain ends in a certificate that says where its issuer's can be had (RFC 5280 section 4.2.2.1). */
    static final class MissingIntermediate extends CertificateException {
        private static final long serialVersionUID = 1L;

        MissingIntermediate(CertificateException cause) {
            super(cause);
        }
    }

    private static final String AUTHORITY_INFORMATION = "1.3.6.1.5.5.7.1.1";

    /** The identifier id-ad-caIssuers, in DER. */
    private static final String CA_ISSUERS = new String(HexFormat.of().parseHex("06082b06010505073002"), ISO_8859_1);

    private final X509ExtendedTrustManager trust;

    ChainInspector(X509ExtendedTrustManager trust) {
        this.trust = trust;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        try {
            trust.checkServerTrusted(chain, type, socket);
        } catch (CertificateException refusal) {
            throw refusal.getCause() instanceof CertPathBuilderException && isOnlyCutShort(chain)
                    ? new MissingIntermediate(refusal)
                    : refusal;
        }
    }

    /** An intermediate that was sent, and whose issuer is unknown, most likely hangs from a root that no browser trusts. */
    @SuppressWarnings("JavaUtilDate") // Certificates have no other dates.
    private static boolean isOnlyCutShort(X509Certificate[] chain) {
        X509Certificate own = chain[0];
        byte[] access = own.getExtensionValue(AUTHORITY_INFORMATION);
        return access != null
                && new String(access, ISO_8859_1).contains(CA_ISSUERS)
                && own.getNotAfter().after(new Date())
                && Stream.of(chain)
                        .noneMatch(sent -> sent.getSubjectX500Principal().equals(own.getIssuerX500Principal()));
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        trust.checkServerTrusted(chain, type, engine);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        trust.checkServerTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        trust.checkClientTrusted(chain, type, socket);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        trust.checkClientTrusted(chain, type, engine);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        trust.checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return trust.getAcceptedIssuers();
    }
}
