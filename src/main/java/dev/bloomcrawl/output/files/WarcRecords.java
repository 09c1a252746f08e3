package dev.bloomcrawl.output.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.netpreserve.jwarc.MediaType;
import org.netpreserve.jwarc.MessageVersion;
import org.netpreserve.jwarc.WarcCaptureRecord;
import org.netpreserve.jwarc.WarcCompression;
import org.netpreserve.jwarc.WarcDigest;
import org.netpreserve.jwarc.WarcRecord;
import org.netpreserve.jwarc.WarcRequest;
import org.netpreserve.jwarc.WarcResponse;
import org.netpreserve.jwarc.WarcRevisit;
import org.netpreserve.jwarc.WarcWriter;
import org.netpreserve.jwarc.Warcinfo;

/** WARC 1.1 records, each a gzip member, ready to be appended to a file. Large ones wait on disk. */
public final class WarcRecords {
    private static final int LARGEST_IN_MEMORY = 128 << 10;

    private final DeferredFileOutputStream spool;

    private WarcRecords(Path scratch, WarcRecord... records) throws IOException {
        spool = DeferredFileOutputStream.builder()
                .setThreshold(LARGEST_IN_MEMORY)
                .setBufferSize(8192)
                .setDirectory(scratch)
                .setPrefix("warc")
                .get();
        try (WarcWriter writer = new WarcWriter(Channels.newChannel(spool), WarcCompression.GZIP)) {
            for (WarcRecord record : records) {
                writer.write(record);
            }
        }
    }

    /** Makes a request record, and a response or, for a 304, a revisit. */
    public static WarcRecords of(Capture capture, Path scratch) throws IOException {
        MessageDigest payload = sha1();
        MessageDigest block = sha1();
        block.update(capture.responseHead());
        try (InputStream body =
                new DigestInputStream(new DigestInputStream(capture.body().get(), payload), block)) {
            body.transferTo(OutputStream.nullOutputStream());
        }
        try (InputStream whole = new SequenceInputStream(
                new ByteArrayInputStream(capture.responseHead()), capture.body().get())) {
            Capture.Original original = capture.original();
            WarcCaptureRecord.AbstractBuilder<?, ?> answer = original != null
                    ? new WarcRevisit.Builder(capture.url(), WarcRevisit.SERVER_NOT_MODIFIED_1_1)
                            .setHeader("WARC-Refers-To-Target-URI", original.url())
                            .setHeader("WARC-Refers-To-Date", original.date().toString())
                    : new WarcResponse.Builder(capture.url()).payloadDigest(new WarcDigest(payload));
            answer.version(MessageVersion.WARC_1_1)
                    .date(capture.date())
                    .blockDigest(new WarcDigest(block))
                    .body(
                            MediaType.HTTP_RESPONSE,
                            Channels.newChannel(whole),
                            capture.responseHead().length + capture.bodyLength());
            if (capture.address() != null) {
                answer.ipAddress(capture.address());
            }
            if (capture.cutBecause() != null) {
                answer.setHeader("WARC-Truncated", capture.cutBecause());
            }
            WarcRecord response = answer.build();
            WarcRequest request = new WarcRequest.Builder(capture.url())
                    .version(MessageVersion.WARC_1_1)
                    .date(capture.date())
                    .concurrentTo(response.id())
                    .blockDigest(digestOf(capture.requestHead()))
                    .body(MediaType.HTTP_REQUEST, capture.requestHead())
                    .build();
            return new WarcRecords(scratch, request, response);
        }
    }

    static WarcRecords info(String fileName, String software, Path scratch) throws IOException {
        byte[] fields = ("software: " + software + "\r\nformat: WARC File Format 1.1\r\n").getBytes(UTF_8);
        return new WarcRecords(
                scratch,
                new Warcinfo.Builder()
                        .version(MessageVersion.WARC_1_1)
                        .date(Instant.now().truncatedTo(ChronoUnit.MILLIS))
                        .filename(fileName)
                        .blockDigest(digestOf(fields))
                        .body(MediaType.WARC_FIELDS, fields)
                        .build());
    }

    public long length() {
        return spool.getByteCount();
    }

    void moveTo(OutputStream out) throws IOException {
        spool.writeTo(out);
        if (!spool.isInMemory()) {
            Files.delete(spool.getPath());
        }
    }

    private static WarcDigest digestOf(byte[] bytes) {
        MessageDigest digest = sha1();
        digest.update(bytes);
        return new WarcDigest(digest);
    }

    /** What replay and indexing tools expect. */
    private static MessageDigest sha1() {
        try {
            return MessageDigest.getInstance("SHA-1");
        } catch (NoSuchAlgorithmException e) {
            throw new LinkageError("every Java has SHA-1", e);
        }
    }
}
