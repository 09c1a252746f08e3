package dev.bloomcrawl.output.files;

import dev.bloomcrawl.fetch.Exchange;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.time.Instant;
import java.util.List;
import java.util.function.LongFunction;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.netpreserve.jwarc.HttpResponse;
import org.netpreserve.jwarc.MessageHeaders;
import org.netpreserve.jwarc.URIs;
import org.netpreserve.jwarc.WarcCaptureRecord;
import org.netpreserve.jwarc.WarcReader;
import org.netpreserve.jwarc.WarcRecord;
import org.netpreserve.jwarc.WarcRequest;
import org.netpreserve.jwarc.WarcResponse;
import org.netpreserve.jwarc.WarcRevisit;

/** Reads back the responses in a crawl's WARC files. */
public final class WarcScanner {
    /**
     * A response or a revisit, and where it lies in its file. What it lacks is empty.
     *
     * @param isMasked a secret in its body was replaced
     * @param type its Content-Type, with any parameters
     * @param post the body of its request as a query, by which replay tools match it
     */
    public record Entry(
            String url,
            Instant date,
            boolean isRevisit,
            boolean isMasked,
            int status,
            String type,
            String encoding,
            String location,
            String digest,
            String method,
            String post,
            long offset,
            long length) {
        /** Returns its URL in the form that indexes are sorted by. */
        public String sortKey() {
            return URIs.toNormalizedSurt(
                    method.equals("GET")
                            ? url
                            : url + (url.contains("?") ? "&" : "?") + "__wb_method=" + method + "&" + post);
        }
    }

    private WarcScanner() {}

    /** Visits the entries in a file's first bytes, which must end with a whole record. */
    public static void forEach(FileChannel file, long length, IOConsumer<Entry> visitor) throws IOException {
        try (WarcReader reader = new WarcReader(start(file, length))) {
            String method = "GET";
            String post = "";
            LongFunction<Entry> open = null;
            for (WarcRecord record : reader) {
                long offset = reader.position();
                if (open != null) {
                    visitor.accept(open.apply(offset));
                }
                open = null;
                // A request is written just before its response.
                if (record instanceof WarcRequest request) {
                    method = request.http().method();
                    post = method.equals("GET") ? "" : RequestQuery.of(request.http());
                } else if (record instanceof WarcResponse response) {
                    open = entryOf(response, response.http(), method, post, offset);
                } else if (record instanceof WarcRevisit revisit) {
                    open = entryOf(revisit, revisit.http(), method, post, offset);
                }
            }
            if (open != null) {
                visitor.accept(open.apply(length));
            }
        }
    }

    /** Returns a stream of a file's first bytes. Closing it leaves the file open. */
    public static InputStream start(FileChannel file, long length) throws IOException {
        return BoundedInputStream.builder()
                .setInputStream(Channels.newInputStream(file.position(0)))
                .setMaxCount(length)
                .setPropagateClose(false)
                .get();
    }

    /** Returns the body, as it was sent, of the response at an offset. It can be read until the file is used again. */
    public static InputStream bodyAt(FileChannel file, long offset) throws IOException {
        WarcReader reader = new WarcReader(CloseShieldInputStream.wrap(Channels.newInputStream(file.position(offset))));
        InputStream body = ((WarcResponse) reader.next().orElseThrow()).http().body().stream();
        return new FilterInputStream(body) {
            @Override
            public void close() throws IOException {
                reader.close();
            }
        };
    }

    /** Only the next record's start tells where this one ends. */
    private static LongFunction<Entry> entryOf(
            WarcCaptureRecord record, HttpResponse http, String method, String post, long offset) {
        MessageHeaders headers = http.headers();
        List<String> types = headers.all("Content-Type");
        return end -> new Entry(
                record.target(),
                record.date(),
                record instanceof WarcRevisit,
                headers.first(Exchange.MASKED).isPresent(),
                http.status(),
                types.isEmpty() ? "" : types.get(types.size() - 1),
                String.join(",", headers.all("Content-Encoding")),
                headers.first("Location").orElse(""),
                record.headers().first("WARC-Payload-Digest").orElse(""),
                method,
                post,
                offset,
                end - offset);
    }
}
