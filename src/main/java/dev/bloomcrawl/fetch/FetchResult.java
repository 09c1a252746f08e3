package dev.bloomcrawl.fetch;

import java.io.Closeable;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/** The outcome of one request: a response, a failure, or the start of a response followed by a failure. */
public final class FetchResult implements Closeable {
    private static final Headers NO_HEADERS = Headers.of();

    private long startedAt = System.currentTimeMillis();
    private final long startNanos = System.nanoTime();
    private long elapsedMillis;
    private int status;
    private Headers headers = NO_HEADERS;
    private @Nullable String contentType;
    private Body body;
    private @Nullable Body encoded;
    private final boolean keepsEncoded;
    private @Nullable SecretMask mask;
    private @Nullable Exchange exchange;
    private long skippedDigest;
    private boolean downloaded;
    private boolean local;
    private long skippedLength = -1;
    private @Nullable Failure failure;
    private @Nullable String botCheck;

    FetchResult(BodySpace space, boolean keepsEncoded) {
        this.body = new Body(space);
        this.keepsEncoded = keepsEncoded;
    }

    /** Returns zero if no response came. */
    public int status() {
        return status;
    }

    /** Returns a header's last value. */
    public @Nullable String header(String name) {
        return headers.get(name);
    }

    public List<String> headers(String name) {
        return headers.values(name);
    }

    public @Nullable String contentType() {
        return contentType;
    }

    /** Returns the Location header, if this is a redirect that a browser would follow. */
    public @Nullable String redirect() {
        return (status >= 301 && status <= 303) || status == 307 || status == 308 ? header("Location") : null;
    }

    /** Returns whether the host says that it is asked too much. */
    public boolean isOverloaded() {
        return status == 429 || status == 503;
    }

    /** Returns how long the host asks to be left alone, which may be zero. */
    public Duration retryAfter() {
        return RetryAfter.of(headers, startedAt + elapsedMillis);
    }

    /** Returns the decoded body, which is empty if it was not downloaded. */
    public Body body() {
        return body;
    }

    /** Returns the body before decoding, if the rule kept that. */
    public Body encodedBody() {
        return encoded == null ? body : encoded;
    }

    /** Returns whether it came from a folder on this machine, and not from a server. */
    public boolean isLocal() {
        return local;
    }

    void backdate(long epochMillis) {
        startedAt = epochMillis;
    }

    void markLocal() {
        local = true;
    }

    public boolean isDownloaded() {
        return downloaded;
    }

    /** Returns a hash of the decoded body, or zero if it was not read. */
    public long digest() {
        return downloaded ? body.digest() : skippedDigest;
    }

    /** Returns the request and the response's head. Only if a response came. */
    public Exchange exchange() {
        return Objects.requireNonNull(exchange);
    }

    /** Returns what takes the crawl's secrets out of this exchange. Only if a response came. */
    public SecretMask mask() {
        return Objects.requireNonNull(mask);
    }

    void maskWith(SecretMask secrets) {
        mask = secrets;
    }

    /** Returns the decoded length, or a negative number if that is unknown. */
    public long length() {
        return downloaded ? body.length() : skippedLength;
    }

    public boolean isTruncated() {
        return downloaded && (body.isCut() || failure != null);
    }

    public @Nullable Failure failure() {
        return failure;
    }

    /** Returns the vendor of the bot check that answered in the site's place, or null if none did. */
    public @Nullable String botCheck() {
        return botCheck;
    }

    /** Returns what went wrong, or else the status, in a few words. */
    public String outcome() {
        if (failure != null) {
            return failure.error().label() + ": " + failure.detail();
        }
        return "HTTP " + status + (botCheck == null ? "" : ", a bot check's challenge (" + botCheck + ")");
    }

    /** Returns milliseconds since 1970. */
    public long startedAt() {
        return startedAt;
    }

    public long elapsedMillis() {
        return elapsedMillis;
    }

    public Headers allHeaders() {
        return headers;
    }

    void respond(Exchange heads) {
        exchange = heads;
        status = heads.status();
        headers = heads.response().headers();
        contentType = header("Content-Type");
    }

    Body startDownload() {
        downloaded = true;
        return body;
    }

    void skipBody(long length, long digest) {
        skippedDigest = digest;
        skippedLength = length;
    }

    void replaceBody(Body decoded) {
        if (keepsEncoded && encoded == null) {
            encoded = body;
        } else {
            body.close();
        }
        body = decoded;
    }

    void fail(Failure cause) {
        failure = cause;
    }

    void lookForBotCheck() {
        botCheck = BotChecks.vendorOf(this);
    }

    void stopClock() {
        elapsedMillis = (System.nanoTime() - startNanos) / 1_000_000;
    }

    @Override
    public void close() {
        body.close();
        if (encoded != null) {
            encoded.close();
        }
    }
}
