package dev.bloomcrawl.fetch;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.system.ZstdLibrary;
import dev.bloomcrawl.model.FetchError;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import okhttp3.Headers;
import org.apache.commons.io.IOUtils;
import org.brotli.dec.BrotliInputStream;

/**
 * Undoes Content-Encoding as leniently as browsers do. Each layer is decoded by itself and up to the limit, so stacking
 * them gains a bomb nothing.
 */
public final class ContentDecoder {
    static final String ACCEPTED = "gzip, deflate, br, zstd";

    /** Replay tools decode no others. */
    static final String ACCEPTED_FOR_ARCHIVES = "gzip, br";

    private static final List<String> KNOWN = List.of("gzip", "x-gzip", "deflate", "br", "zstd");
    private static final int MAX_LAYERS = 4;

    /** 8 MB, as RFC 9659 requires. */
    private static final int ZSTD_WINDOW_LOG = 23;

    /** What a brotli or zstd decoder may take for its window. */
    private static final int LARGE_WINDOW = 16 << 20;

    private final BodySpace space;

    ContentDecoder(BodySpace space) {
        this.space = space;
    }

    /** Returns the encodings to undo, outermost first. Unknown ones, such as "UTF-8", stand for none. */
    static List<String> encodingsOf(Headers headers) {
        if (headers.get("Content-Encoding") == null) {
            return List.of();
        }
        List<String> encodings = new ArrayList<>();
        for (String word : String.join(",", headers.values("Content-Encoding")).split("[\\s,;\"]+", -1)) {
            if (KNOWN.contains(word.toLowerCase(Locale.ROOT)) && encodings.size() < MAX_LAYERS) {
                encodings.add(0, word.toLowerCase(Locale.ROOT));
            }
        }
        return encodings;
    }

    /** Decodes a body that was archived as it was sent, with the values of its Content-Encoding. */
    public static InputStream decoded(InputStream body, String contentEncoding, Path scratch) throws IOException {
        InputStream in = body;
        for (String encoding : encodingsOf(new Headers.Builder()
                .addUnsafeNonAscii("Content-Encoding", contentEncoding)
                .build())) {
            in = new BufferedInputStream(in);
            in.mark(BodyRule.START_LENGTH);
            byte[] start = in.readNBytes(BodyRule.START_LENGTH);
            in.reset();
            if (encoding.equals("zstd")) {
                ZstdLibrary.load(scratch);
            }
            // Text was given a wrong label.
            in = isText(start) ? in : open(encoding, in, start);
        }
        return in;
    }

    /** Replaces an answer's body with its decoded form, or as much of that as can be had. */
    void decode(FetchResult result, List<String> encodings, int limit) {
        for (String encoding : encodings) {
            if (result.body().length() > 0) {
                try (PageMemory.Claim window = space.pages.claim()) {
                    window.takeUpTo(encoding.equals("br") || encoding.equals("zstd") ? LARGE_WINDOW : 0);
                    if (encoding.equals("zstd")) {
                        ZstdLibrary.load(space.scratch);
                    }
                    decodeLayer(result, encoding, limit);
                }
            }
        }
    }

    private void decodeLayer(FetchResult result, String encoding, int limit) {
        Body encoded = result.body();
        byte[] start = encoded.start();
        Body decoded = new Body(space);
        try (InputStream raw = encoded.open();
                InputStream in = open(encoding, raw, start)) {
            decoded.fillBuffer(in, -1, limit);
        } catch (IOException | IllegalStateException | IndexOutOfBoundsException broken) {
            if (isText(start)) {
                // The label was wrong.
                decoded.close();
                return;
            }
            if (!encoded.isCut() && result.failure() == null) {
                result.fail(Failure.lasting(FetchError.DECODE, "bad " + encoding + " data: " + broken.getMessage()));
            }
        }
        if (encoded.isCut()) {
            decoded.markCut();
        }
        result.replaceBody(decoded);
    }

    private static InputStream open(String encoding, InputStream raw, byte[] start) throws IOException {
        if (isGzip(start)) {
            return new LenientGzip(raw);
        }
        return switch (encoding) {
            case "br" -> new BrotliInputStream(raw);
            case "zstd" -> new ZstdInputStreamNoFinalizer(raw).setLongMax(ZSTD_WINDOW_LOG);
            default -> new LenientDeflate(raw, start);
        };
    }

    /** Returns as many of a gzip file's first bytes as can be unpacked. */
    static byte[] gunzippedStart(Body body, int count) {
        ByteArrayOutputStream start = new ByteArrayOutputStream();
        try (InputStream raw = body.open();
                InputStream in = new LenientGzip(raw)) {
            IOUtils.copyLarge(in, start, 0, count);
        } catch (IOException broken) {
            // What came before the fault decides.
        }
        return start.toByteArray();
    }

    static boolean isGzip(byte[] start) {
        return start.length > 1 && start[0] == 0x1f && start[1] == (byte) 0x8b;
    }

    /** Compressed data is full of control bytes; text has none. */
    private static boolean isText(byte[] start) {
        for (byte b : start) {
            if (b >= 0 && b < ' ' && !Character.isWhitespace(b)) {
                return false;
            }
        }
        return true;
    }

    /** Accepts a checksum that is wrong or missing, once the data itself is whole. */
    private static final class LenientGzip extends GZIPInputStream {
        /** The JDK reads each empty member by calling itself. */
        private static final int MAX_EMPTY_MEMBERS = 100;

        private int nesting;

        LenientGzip(InputStream raw) throws IOException {
            super(raw, 8192);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            try {
                if (++nesting > MAX_EMPTY_MEMBERS) {
                    throw new IOException("too many empty members");
                }
                return super.read(buffer, offset, length);
            } catch (IOException e) {
                if (inf.finished()) {
                    return -1;
                }
                throw e;
            } finally {
                nesting--;
            }
        }
    }

    /** Takes deflate with or without its zlib wrapping, and ignores that wrapping's checksum. */
    private static final class LenientDeflate extends InflaterInputStream {
        LenientDeflate(InputStream raw, byte[] start) throws IOException {
            super(raw, new Inflater(true), 8192);
            if (start.length > 1 && (start[0] & 0x0f) == 8 && ((start[0] & 0xff) << 8 | (start[1] & 0xff)) % 31 == 0) {
                raw.skipNBytes(2);
            }
        }

        @Override
        public void close() throws IOException {
            inf.end();
            super.close();
        }
    }
}
