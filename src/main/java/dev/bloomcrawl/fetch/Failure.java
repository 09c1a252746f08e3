package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.config.Proxies;
import dev.bloomcrawl.model.FetchError;
import java.io.InterruptedIOException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Why a request gave no complete response, and whether another request might. */
public record Failure(FetchError error, String detail, Outlook outlook) {
    private static final int MAX_DETAIL = 300;
    private static final String NO_INTERMEDIATE =
            "the server omits an intermediate TLS certificate, which browsers fetch by themselves; if it is yours, have it send its whole chain";

    /** What another request would bring. */
    public enum Outlook {
        MAY_PASS,
        LASTING,
        /** A new connection will do: a kept-alive one had been closed, or the server wants HTTP/1.1. */
        STALE_CONNECTION,
        /** This process has no file descriptor left. The host is not at fault. */
        NO_DESCRIPTORS,
        /** The address guard or the proxy refuses the whole origin. */
        FORBIDDEN
    }

    public Failure {
        detail = detail.length() > MAX_DETAIL ? detail.substring(0, MAX_DETAIL) + "..." : detail;
    }

    public static Failure lasting(FetchError error, String detail) {
        return new Failure(error, detail, Outlook.LASTING);
    }

    /** Returns whether a stored account of a failure is of one that a browser would not have had. */
    public static boolean lacksOnlyAnIntermediate(String account) {
        return account.contains(NO_INTERMEDIATE);
    }

    /** How far a request had come. */
    enum Stage {
        CONNECTING,
        WAITING_ON_OLD_CONNECTION,
        WAITING,
        READING_BODY
    }

    static Failure of(Exception thrown, Stage stage, Proxies.@Nullable Choice proxy) {
        if (mentions(thrown, "Too many open files")) {
            return new Failure(
                    FetchError.CONNECT, "too many open files; raise the limit with ulimit -n", Outlook.NO_DESCRIPTORS);
        }
        Optional<Throwable> refusal = find(thrown, AddressGuard.Refusal.class);
        if (refusal.isPresent()) {
            return new Failure(FetchError.CONNECT, messageOf(refusal.get()), Outlook.FORBIDDEN);
        }
        if (find(thrown, SocksTunnel.Refusal.class).orElse(null) instanceof SocksTunnel.Refusal socks) {
            return new Failure(FetchError.CONNECT, messageOf(socks), socks.outlook);
        }
        Optional<Throwable> unknown = find(thrown, UnknownHostException.class);
        if (unknown.isPresent()) {
            return passing(FetchError.DNS, "DNS look-up failed for " + messageOf(unknown.get()));
        }
        if (thrown instanceof InterruptedIOException) {
            return passing(FetchError.TIMEOUT, "no whole answer within fetch.timeout");
        }
        if (thrown instanceof SSLPeerUnverifiedException) {
            return lasting(
                    FetchError.TLS,
                    mentions(thrown, "subjectAltNames: []")
                            ? "the TLS certificate has only a common name, which browsers no longer accept either; it needs a subjectAltName for the host"
                            : "the TLS certificate is for another host name");
        }
        if (mentions(thrown, "certificate_required") || mentions(thrown, "Received fatal alert: bad_certificate")) {
            return lasting(FetchError.TLS, "the site wants a client certificate that it trusts; see fetch.client_cert");
        }
        if (find(thrown, ChainInspector.MissingIntermediate.class).isPresent()) {
            return lasting(FetchError.TLS, NO_INTERMEDIATE);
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
                        : proxy != null
                                ? ProxyRefusals.ofConnecting(proxy.source(), message)
                                : passing(FetchError.CONNECT, message);
            case WAITING_ON_OLD_CONNECTION -> new Failure(FetchError.PROTOCOL, message, Outlook.STALE_CONNECTION);
            case WAITING -> passing(FetchError.PROTOCOL, "no valid HTTP response: " + message);
            case READING_BODY -> passing(FetchError.PROTOCOL, "the body was cut short: " + message);
        };
    }

    /** Returns whether the message of an exception, or of one of its causes, holds some words. */
    static boolean mentions(Throwable thrown, String words) {
        return causes(thrown).anyMatch(cause -> messageOf(cause).contains(words));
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
