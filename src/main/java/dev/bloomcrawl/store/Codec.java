package dev.bloomcrawl.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.store.QueuedUrl.Hop;
import dev.bloomcrawl.url.Fingerprint;
import dev.bloomcrawl.url.SkipReason;
import dev.bloomcrawl.url.WebUrl;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The store's keys and values, format version 1. Fixed numbers are big-endian; {@code v} is an unsigned LEB128 number;
 * {@code bytes} is {@code v} of its length plus one (zero for none) and then its content.
 *
 * <pre>
 * seen        fingerprint:16                    -> nothing
 * admissions  last number:8                     -> fingerprint:16...
 * queue       origin 0x00 position:8            -> entry, its URL without the origin
 * default     't'                               -> three tables of v (name:bytes value:8)...
 *             'n' topic:1 name                  -> text
 *             'p' host                          -> pages:8, little-endian
 *             'h' depth:4 fingerprint:16        -> reason:bytes admitted:1 entry
 *
 * entry = url:bytes kind:1 depth:v referrer:bytes attempts:v notBefore:v hops:v hop...
 * hop   = url:bytes referrer:bytes line:bytes [status:v failed:1]
 * </pre>
 */
final class Codec {
    static final byte[] TOTALS_KEY = {'t'};
    static final byte[] HELD_PREFIX = {'h'};

    private static final List<QueuedUrl.Kind> KINDS = List.of(QueuedUrl.Kind.values());

    private static final List<Totals.Count> COUNTS = List.of(Totals.Count.values());

    private Codec() {}

    static byte[] fingerprints(Collection<Fingerprint> fingerprints) {
        ByteBuffer bytes = ByteBuffer.allocate(16 * fingerprints.size());
        fingerprints.forEach(each -> bytes.putLong(each.high()).putLong(each.low()));
        return bytes.array();
    }

    static byte[] seenKey(Fingerprint fingerprint) {
        return fingerprints(Set.of(fingerprint));
    }

    static Fingerprint readFingerprint(ByteBuffer bytes) {
        return new Fingerprint(bytes.getLong(), bytes.getLong());
    }

    static byte[] admissionKey(long number) {
        return new Packer().fixed(number).toArray();
    }

    static byte[] queueKey(String origin, long position) {
        return new Packer().raw(origin).octet(0).fixed(position).toArray();
    }

    /** Returns a key after all of this origin's, and before all of the next one's. */
    static byte[] queueEnd(String origin) {
        return new Packer().raw(origin).octet(1).toArray();
    }

    static String originOf(byte[] queueKey) {
        return new String(queueKey, 0, queueKey.length - 1 - Long.BYTES, UTF_8);
    }

    static byte[] queueValue(String origin, QueuedUrl entry) {
        return writeEntry(new Packer(), origin, entry).toArray();
    }

    static QueuedUrl readQueued(String origin, byte[] key, byte[] value) {
        return readEntry(new Unpacker(value), origin, ByteBuffer.wrap(key).getLong(key.length - Long.BYTES));
    }

    @SuppressWarnings("EnumOrdinal")
    static byte[] noteKey(Note note) {
        return new Packer()
                .octet('n')
                .octet(note.topic().ordinal())
                .raw(note.name())
                .toArray();
    }

    static byte[] pagesKey(String host) {
        return new Packer().octet('p').raw(host).toArray();
    }

    static byte[] heldKey(HeldUrl held) {
        return ByteBuffer.allocate(1 + 4 + 16)
                .put(HELD_PREFIX)
                .putInt(held.entry().depth())
                .put(seenKey(held.fingerprint()))
                .array();
    }

    static byte[] heldValue(HeldUrl held) {
        return writeEntry(new Packer().text(held.reason().name()).flag(held.admitted()), "", held.entry())
                .toArray();
    }

    static HeldUrl readHeld(byte[] key, byte[] value) {
        Unpacker in = new Unpacker(value);
        return new HeldUrl(
                SkipReason.valueOf(in.text()),
                readFingerprint(ByteBuffer.wrap(key, 1 + 4, 16)),
                in.flag(),
                readEntry(in, "", 0));
    }

    static byte[] totalsValue(Totals totals) {
        Packer out = new Packer().number(COUNTS.size());
        COUNTS.forEach(count -> out.text(count.name()).fixed(totals.get(count)));
        out.number(totals.gauges.size());
        totals.gauges.forEach((name, value) -> out.text(name.name()).fixed(Double.doubleToLongBits(value)));
        out.number(totals.skipped.size());
        totals.skipped.forEach((name, value) -> out.text(name.name()).fixed(value));
        return out.toArray();
    }

    static Totals readTotals(byte[] value) {
        Unpacker in = new Unpacker(value);
        Totals totals = new Totals();
        readTable(in, (name, number) -> totals.set(Totals.Count.valueOf(name), number));
        readTable(in, (name, bits) -> totals.set(Totals.Gauge.valueOf(name), Double.longBitsToDouble(bits)));
        readTable(in, (name, number) -> totals.skip(SkipReason.valueOf(name), number));
        return totals;
    }

    private static void readTable(Unpacker in, ObjLongConsumer<String> row) {
        for (long left = in.number(); left > 0; left--) {
            row.accept(in.text(), in.fixed());
        }
    }

    private static Packer writeEntry(Packer out, String origin, QueuedUrl entry) {
        out.text(entry.url().toString().substring(origin.length()))
                .octet(KINDS.indexOf(entry.kind()))
                .number(entry.depth())
                .text(entry.referrer())
                .number(entry.attempts())
                .number(entry.notBefore())
                .number(entry.chain().size());
        for (Hop hop : entry.chain()) {
            Line line = hop.line();
            out.text(hop.url().toString()).text(hop.referrer());
            out.bytes(line == null ? null : line.bytes());
            if (line != null) {
                out.number(line.status()).flag(line.failed());
            }
        }
        return out;
    }

    private static QueuedUrl readEntry(Unpacker in, String origin, long position) {
        WebUrl url = WebUrl.restore(origin.concat(in.text()));
        QueuedUrl.Kind kind = KINDS.get((int) in.number());
        int depth = (int) in.number();
        String referrer = in.optionalText();
        int attempts = (int) in.number();
        long notBefore = in.number();
        List<Hop> chain = new ArrayList<>();
        for (long left = in.number(); left > 0; left--) {
            WebUrl hopUrl = WebUrl.restore(in.text());
            String hopReferrer = in.optionalText();
            byte[] bytes = in.bytes();
            Line line = bytes == null ? null : new Line(bytes, (int) in.number(), in.flag());
            chain.add(new Hop(hopUrl, hopReferrer, line));
        }
        return new QueuedUrl(position, url, kind, depth, referrer, attempts, notBefore, List.copyOf(chain));
    }

    private static final class Packer {
        private ByteBuffer buffer = ByteBuffer.allocate(128);

        Packer octet(int value) {
            room(1).put((byte) value);
            return this;
        }

        Packer flag(boolean value) {
            return octet(value ? 1 : 0);
        }

        Packer fixed(long value) {
            room(Long.BYTES).putLong(value);
            return this;
        }

        Packer number(long value) {
            long rest = value;
            for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
                octet((int) rest | 0x80);
            }
            return octet((int) rest);
        }

        Packer raw(String text) {
            byte[] bytes = text.getBytes(UTF_8);
            room(bytes.length).put(bytes);
            return this;
        }

        Packer bytes(byte @Nullable [] bytes) {
            if (bytes == null) {
                return number(0);
            }
            number(bytes.length + 1L).room(bytes.length).put(bytes);
            return this;
        }

        Packer text(@Nullable String text) {
            return bytes(text == null ? null : text.getBytes(UTF_8));
        }

        byte[] toArray() {
            byte[] bytes = new byte[buffer.position()];
            buffer.get(0, bytes);
            return bytes;
        }

        private ByteBuffer room(int more) {
            if (buffer.remaining() < more) {
                buffer = ByteBuffer.allocate(2 * buffer.capacity() + more).put(buffer.flip());
            }
            return buffer;
        }
    }

    private static final class Unpacker {
        private final ByteBuffer buffer;

        Unpacker(byte[] bytes) {
            buffer = ByteBuffer.wrap(bytes);
        }

        boolean flag() {
            return buffer.get() != 0;
        }

        long fixed() {
            return buffer.getLong();
        }

        long number() {
            long value = 0;
            for (int shift = 0; ; shift += 7) {
                byte next = buffer.get();
                value |= (next & 0x7fL) << shift;
                if (next >= 0) {
                    return value;
                }
            }
        }

        byte @Nullable [] bytes() {
            int length = (int) number() - 1;
            if (length < 0) {
                return null;
            }
            byte[] bytes = new byte[length];
            buffer.get(bytes);
            return bytes;
        }

        @Nullable
        String optionalText() {
            byte[] bytes = bytes();
            return bytes == null ? null : new String(bytes, UTF_8);
        }

        String text() {
            return Objects.requireNonNull(optionalText());
        }
    }
}
