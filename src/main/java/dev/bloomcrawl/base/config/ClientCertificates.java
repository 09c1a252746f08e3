package dev.bloomcrawl.base.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.PublicKey;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a TLS client certificate with its private key, from PEM or PKCS #12. No message quotes the files. */
final class ClientCertificates {
    private static final Pattern PEM_BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END", Pattern.DOTALL);
    private static final int LARGEST_FILE = 1 << 20;
    private static final int DER_SEQUENCE = 0x30;
    private static final int DER_OCTETS = 0x04;

    private ClientCertificates() {}

    /**
     * Reads them, or throws an {@link IllegalArgumentException} that says what is wrong.
     *
     * @param keyFile null if the key is in the certificate's file
     * @param password for PKCS #12
     */
    static KeyStore.PrivateKeyEntry read(Path file, @Nullable Path keyFile, String password) {
        byte[] bytes = bytesOf(file);
        String text = new String(bytes, ISO_8859_1);
        try {
            return PEM_BLOCK.matcher(text).find()
                    ? fromPem(keyFile == null ? text : text + new String(bytesOf(keyFile), ISO_8859_1))
                    : fromPkcs12(bytes, password.toCharArray());
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException(
                    e.getCause() instanceof UnrecoverableKeyException
                            ? "fetch.client_cert_password does not open " + file
                            : file + " is not a certificate with its private key, in PEM or PKCS #12 (.p12, .pfx)",
                    e);
        }
    }

    private static KeyStore.PrivateKeyEntry fromPkcs12(byte[] bytes, char[] password)
            throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(new ByteArrayInputStream(bytes), password);
        for (String alias : Collections.list(store.aliases())) {
            if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
                return (KeyStore.PrivateKeyEntry) store.getEntry(alias, new KeyStore.PasswordProtection(password));
            }
        }
        throw new KeyStoreException("no private key");
    }

    private static KeyStore.PrivateKeyEntry fromPem(String text) throws GeneralSecurityException {
        List<Certificate> chain = new ArrayList<>();
        MatchResult key = null;
        for (MatchResult block : PEM_BLOCK.matcher(text).results().toList()) {
            if (block.group(1).equals("CERTIFICATE")) {
                chain.add(CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(contentOf(block))));
            } else if (block.group(1).endsWith("PRIVATE KEY")) {
                key = block;
            }
        }
        if (chain.isEmpty() || key == null) {
            throw new IllegalArgumentException(
                    chain.isEmpty()
                            ? "the file holds no certificate"
                            : "the file holds no private key; name the key's file with fetch.client_key");
        }
        if (key.group(1).startsWith("ENCRYPTED") || key.group(2).contains("Proc-Type:")) {
            throw new IllegalArgumentException(
                    "the PEM key is encrypted; make a .p12 file with \"openssl pkcs12 -export\", and set fetch.client_cert_password");
        }
        PublicKey publicKey = chain.get(0).getPublicKey();
        byte[] pkcs8 = key.group(1).equals("PRIVATE KEY") ? contentOf(key) : asPkcs8(contentOf(key), publicKey);
        return new KeyStore.PrivateKeyEntry(
                KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8)),
                chain.toArray(Certificate[]::new));
    }

    /** Java reads only PKCS #8. An "RSA" or "EC PRIVATE KEY" lacks its version and algorithm, which the public key has. */
    private static byte[] asPkcs8(byte[] bareKey, PublicKey publicKey) {
        byte[] info = publicKey.getEncoded();
        int start = info[1] >= 0 ? 2 : 2 + (info[1] & 0x7f);
        byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
        byte[] versionZero = {2, 1, 0};
        return der(DER_SEQUENCE, versionZero, algorithm, der(DER_OCTETS, bareKey));
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Stream.of(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length >= 0x80) {
            out.write(length < 0x100 ? 0x81 : 0x82);
        }
        if (length >= 0x100) {
            out.write(length >> 8);
        }
        out.write(length);
        Stream.of(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    private static byte[] contentOf(MatchResult block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    private static byte[] bytesOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(LARGEST_FILE);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    TextFiles.unreadable(file.toString(), e).getMessage(), e);
        }
    }
}
