package dev.bloomcrawl.filter;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * A filter as it is stored, with a label that is the writer's own to use.
 *
 * <p>Numbers are big-endian. Each {@code crc} is the CRC-32C of all bytes before it, and every size is checked before
 * memory is taken for it.
 *
 * <pre>
 * file   = "BLOOMCRF" version:i32 crc kind:i8 hash:i8 stripes:i32 expected:i64 rate:f64
 *          labelLength:u16 label:UTF-8 crc stripe...
 * stripe = layers:u8 (capacity:i64 keys:i64 blocks:i32 blocksPerKey:u8 probes:u8)... crc word:i64... crc
 * </pre>
 *
 * @param label at most 65,535 bytes
 */
public record FilterFile(Filter filter, String label) {
    private static final byte[] MAGIC = "BLOOMCRF".getBytes(StandardCharsets.US_ASCII);
    private static final int VERSION = 1;
    private static final int PLAIN = 1;
    private static final int COUNTING = 2;
    private static final int XXH3_128 = 1;
    private static final int CHUNK_BYTES = 1 << 16;

    /**
     * Streams the filter out, without a copy of its bits and without stopping other threads. The result holds every key
     * added before the call, and may hold those added during it.
     */
    public void writeTo(OutputStream stream) throws IOException {
        byte[] labelBytes = label.getBytes(StandardCharsets.UTF_8);
        if (labelBytes.length > 0xffff) {
            throw new IllegalArgumentException("a label holds at most 65,535 bytes");
        }
        Writer out = new Writer(stream);
        out.write(MAGIC);
        out.writeInt(VERSION);
        out.writeChecksum();
        out.writeByte(filter instanceof BloomFilter ? PLAIN : COUNTING);
        out.writeByte(XXH3_128);
        out.writeInt(filter.plan.stripes);
        out.writeLong(filter.plan.expectedKeys);
        out.writeDouble(filter.plan.rate);
        out.writeShort(labelBytes.length);
        out.write(labelBytes);
        out.writeChecksum();
        for (Stripe stripe : filter.stripes) {
            writeStripe(stripe, out);
        }
        out.flush();
    }

    /**
     * Reads a stream to its end.
     *
     * @throws FilterFormatException if it is no filter, is damaged, or comes from a later version
     */
    public static FilterFile readFrom(InputStream stream) throws IOException {
        Reader in = new Reader(stream);
        if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
            throw damaged("it is not a filter file");
        }
        try {
            int version = in.readInt();
            in.verify("version");
            if (version != VERSION) {
                throw newer("format version " + version);
            }
            return readAfterVersion(in);
        } catch (EOFException e) {
            throw damaged("it is cut short");
        } catch (IllegalArgumentException e) {
            throw damaged(String.valueOf(e.getMessage()));
        }
    }

    private static FilterFile readAfterVersion(Reader in) throws IOException {
        int kind = in.readByte();
        int hash = in.readByte();
        int stripeCount = in.readInt();
        long expectedKeys = in.readLong();
        double rate = in.readDouble();
        String label = new String(in.readNBytes(in.readUnsignedShort()), StandardCharsets.UTF_8);
        in.verify("header");
        if ((kind != PLAIN && kind != COUNTING) || hash != XXH3_128) {
            throw newer("filter kind " + kind + " with hash " + hash);
        }
        GrowthPlan plan = new GrowthPlan(expectedKeys, rate, stripeCount, kind == PLAIN ? 1 : Counters.BITS);
        Stripe[] stripes = new Stripe[stripeCount];
        for (int i = 0; i < stripeCount; i++) {
            stripes[i] = new Stripe(plan, readLayers(in, plan.cellBits, "stripe " + i));
        }
        if (in.read() >= 0) {
            throw damaged("bytes follow its end");
        }
        return new FilterFile(
                kind == PLAIN ? new BloomFilter(plan, stripes) : new CountingBloomFilter(plan, stripes), label);
    }

    private static void writeStripe(Stripe stripe, Writer out) throws IOException {
        Layer[] layers;
        long[] keys;
        synchronized (stripe) {
            layers = stripe.layers();
            keys = Arrays.stream(layers).mapToLong(layer -> layer.keys).toArray();
        }
        out.writeByte(layers.length);
        for (int i = 0; i < layers.length; i++) {
            out.writeLong(layers[i].capacity);
            out.writeLong(keys[i]);
            out.writeInt(layers[i].blocks);
            out.writeByte(layers[i].blocksPerKey);
            out.writeByte(layers[i].probes);
        }
        out.writeChecksum();
        for (Layer layer : layers) {
            out.writeBits(layer.bits);
        }
        out.writeChecksum();
    }

    private static Layer[] readLayers(Reader in, int cellBits, String place) throws IOException {
        Layer[] layers = new Layer[in.readUnsignedByte()];
        ByteBuffer shapes = ByteBuffer.wrap(in.readNBytes(layers.length * (8 + 8 + 4 + 1 + 1)));
        in.verify(place);
        if (layers.length == 0) {
            throw damaged(place + " has no layer");
        }
        for (int i = 0; i < layers.length; i++) {
            long capacity = shapes.getLong();
            long keys = shapes.getLong();
            int blocks = shapes.getInt();
            int blocksPerKey = shapes.get();
            int probes = shapes.get();
            if (blocks < 1 || blocksPerKey < 1 || probes < 1 || probes > Geometry.MAX_PROBES) {
                throw damaged(place + " has an impossible shape");
            }
            layers[i] = new Layer(capacity, blocks, blocksPerKey, probes, cellBits);
            layers[i].keys = keys;
            in.readBits(layers[i].bits);
        }
        in.verify(place);
        return layers;
    }

    private static FilterFormatException damaged(String reason) {
        return new FilterFormatException(reason, false);
    }

    private static FilterFormatException newer(String what) {
        return new FilterFormatException("it has " + what + ", which needs a newer bloomcrawl", true);
    }

    private static final class Writer extends DataOutputStream {
        private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);

        Writer(OutputStream stream) {
            super(new CheckedOutputStream(new BufferedOutputStream(stream, CHUNK_BYTES), new CRC32C()));
        }

        void writeChecksum() throws IOException {
            writeInt((int) ((CheckedOutputStream) out).getChecksum().getValue());
        }

        void writeBits(AtomicBitmap bits) throws IOException {
            for (int word = 0; word < bits.wordCount(); ) {
                chunk.clear();
                while (chunk.hasRemaining() && word < bits.wordCount()) {
                    chunk.putLong(bits.word(word++));
                }
                write(chunk.array(), 0, chunk.position());
            }
        }
    }

    private static final class Reader extends DataInputStream {
        private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);

        Reader(InputStream stream) {
            super(new CheckedInputStream(new BufferedInputStream(stream), new CRC32C()));
        }

        void verify(String place) throws IOException {
            int expected = (int) ((CheckedInputStream) in).getChecksum().getValue();
            if (readInt() != expected) {
                throw damaged("the checksum of its " + place + " is wrong");
            }
        }

        void readBits(AtomicBitmap bits) throws IOException {
            for (int word = 0; word < bits.wordCount(); ) {
                chunk.clear().limit((int) Math.min(CHUNK_BYTES, (long) (bits.wordCount() - word) * Long.BYTES));
                readFully(chunk.array(), 0, chunk.limit());
                while (chunk.hasRemaining()) {
                    bits.putWord(word++, chunk.getLong());
                }
            }
        }
    }
}
