package dev.bloomcrawl.fetch;

import dev.bloomcrawl.model.FetchError;
import java.io.InterruptedIOException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Why a request gave no whole answer, and whether another would. */
public record Failure(FetchError error, String detail, Outlook outlook) {
    private static final int MAX_DETAIL = 300;

    /** What another request would bring. */
    public enum Outlook {
        MAY_PASS,
        LASTING,
        /** A kept-alive connection had been closed; the host is not at fault. */
        STALE_CONNECTION,
        /** The address guard refused. */
        FORBIDDEN
    }

    public Failure {
        detail = detail.length() > MAX_DETAIL ? detail.substring(0, MAX_DETAIL) + "..." : detail;
    }

    public static Failure lasting(FetchError error, String detail) {
        return new Failure(error, detail, Outlook.LASTING);
    }

    /** How far a request had come. */
    enum Stage {
        CONNECTING,
        WAITING_ON_OLD_CONNECTION,
        WAITING,
        READING_BODY
    }

    static Failure of(Exception thrown, Stage stage) {
        Optional<Throwable> refusal = find(thrown, AddressGuard.Refusal.class);
        if (refusal.isPresent()) {
            return new Failure(FetchError.CONNECT, messageOf(refusal.get()), Outlook.FORBIDDEN);
        }
        Optional<Throwable> unknown = find(thrown, UnknownHostException.class);
        if (unknown.isPresent()) {
            return passing(FetchError.DNS, "DNS look-up failed for " + messageOf(unknown.get()));
        }
        if (thrown instanceof InterruptedIOException) {
            return passing(FetchError.TIMEOUT, "no whole answer within fetch.timeout");
        }
        if (thrown instanceof SSLPeerUnverifiedException) {
            return lasting(FetchError.TLS, "the TLS certificate is for another host name");
        }
        if (find(thrown, CertificateException.class).isPresent()) {
            Throwable root = causes(thrown).reduce(thrown, (outer, inner) -> inner);
            return lasting(
                    FetchError.TLS, "the TLS certificate is not trusted (see fetch.ca_file): " + messageOf(root));
        }
        String message = messageOf(thrown);
        return switch (stage) {
            case CONNECTING ->
                thrown instanceof SSLException
                        ? passing(FetchError.TLS, "the TLS handshake failed (is it an http:// site?): " + message)
                        : passing(FetchError.CONNECT, message);
            case WAITING_ON_OLD_CONNECTION -> new Failure(FetchError.PROTOCOL, message, Outlook.STALE_CONNECTION);
            case WAITING -> passing(FetchError.PROTOCOL, "no valid HTTP response: " + message);
            case READING_BODY -> passing(FetchError.PROTOCOL, "the body was cut short: " + message);
        };
    }

    private static Failure passing(FetchError error, String detail) {
        return new Failure(error, detail, Outlook.MAY_PASS);
    }

    private static Optional<Throwable> find(Throwable thrown, Class<? extends Throwable> type) {
        return causes(thrown).filter(type::isInstance).findFirst();
    }

    private static Stream<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(16);
    }

    private static String messageOf(Throwable thrown) {
        return Objects.requireNonNullElse(thrown.getMessage(), thrown.getClass().getSimpleName());
    }
}
