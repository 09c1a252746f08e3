package dev.bloomcrawl.fetch;

import dev.bloomcrawl.fetch.BodyRule.Need;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import okhttp3.Response;
import okio.BufferedSource;

/** Takes as much of a response's body as a {@link BodyRule} wants. */
final class BodyReader {
    /** An unwanted body up to this size is read all the same, to keep the connection. */
    private static final int WORTH_DRAINING = 64 << 10;

    private BodyReader() {}

    /** These end at their headers, whatever length they announce (RFC 9112 section 6.3, RFC 9110 section 15.3.6). */
    static boolean hasNoBody(int status) {
        return status == 204 || status == 205 || status == 304;
    }

    /** Returns false if a body was announced all the same. OkHttp would wait for it, so the connection is of no more use. */
    static boolean takeNoBody(Response response, BodyRule rule, FetchResult result) {
        if (rule.need(result.status(), result.contentType()) == Need.YES) {
            result.startDownload();
        } else {
            result.skipBody(0, Body.XXH3.hashBytesToLong(new byte[0]));
        }
        return response.header("Transfer-Encoding") == null && "0".equals(response.header("Content-Length", "0"));
    }

    /** Returns whether it was read to its end. */
    static boolean read(Response response, BodyRule rule, FetchResult result) throws IOException {
        BufferedSource source = response.body().source();
        long announced = response.body().contentLength();
        boolean encoded = !ContentDecoder.encodingsOf(response.headers()).isEmpty();
        String type = result.contentType();
        Need need = rule.need(result.status(), type);
        if (need == Need.YES || (need == Need.DEPENDS_ON_START && (encoded || rule.needs(type, startOf(source))))) {
            Body body = result.startDownload();
            body.fillBuffer(source.inputStream(), announced, rule.limit(type));
            return !body.isCut();
        }
        boolean drained = announced <= WORTH_DRAINING && drain(source);
        if (drained && !encoded) {
            byte[] bytes = source.getBuffer().readByteArray();
            result.skipBody(bytes.length, Body.XXH3.hashBytesToLong(bytes));
        } else {
            result.skipBody(encoded ? -1 : announced, 0);
        }
        return drained;
    }

    private static byte[] startOf(BufferedSource source) {
        try {
            source.request(BodyRule.START_LENGTH);
        } catch (IOException again) {
            // What has arrived decides. If the body is wanted, reading on fails anew.
        }
        return source.getBuffer()
                .snapshot(
                        (int) Math.min(BodyRule.START_LENGTH, source.getBuffer().size()))
                .toByteArray();
    }

    private static boolean drain(BufferedSource source) {
        try {
            source.timeout().deadline(100, TimeUnit.MILLISECONDS);
            return !source.request(WORTH_DRAINING + 1);
        } catch (IOException unwantedAnyway) {
            return false;
        }
    }
}
