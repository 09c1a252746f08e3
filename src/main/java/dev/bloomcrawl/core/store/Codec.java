package dev.bloomcrawl.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hop;
import dev.bloomcrawl.model.Change;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the store's keys and values, in format version 3. Earlier versions lack only some counters, flags, hints, priorities and metadata topics.
 * Fixed numbers are big-endian; {@code v} is an unsigned LEB128 number; {@code bytes} is {@code v} of its length plus
 * one (zero for none) and then its content.
 *
 * <pre>
 * seen        fingerprint:16                    -> nothing
 * admissions  last number:8                     -> fingerprint:16...
 * queue       origin 0x00 position:8            -> entry, its URL without the origin
 * visits      fingerprint:16                    -> visit
 * default     't'                               -> three tables of v (name:bytes value:8)...
 *             'n' topic:1 name                  -> text
 *             'p' host                          -> pages:8, little-endian
 *             'h' depth:4 fingerprint:16        -> reason:bytes admitted:1 entry
 *
 * entry = url:bytes 16*hint+kind:1 depth:v referrer:bytes attempts:v notBefore:v hops:v hop...
 * hop   = url:bytes referrer:bytes line:bytes [status:v failed:1 change:bytes fingerprint:16 visit]
 * visit = line:v content+1:v status:v flags:v due:1 reading:v digest:8 length+1:v etag:bytes modified:bytes
 * flags = the lowest bit for an asset, and then one for each {@link Gap}
 * </pre>
 */
final class Codec {
    static final byte[] TOTALS_KEY = {'t'};
    static final byte[] HELD_PREFIX = {'h'};
    static final byte[] PAGES_PREFIX = {'p'};

    private static final List<QueuedUrl.Kind> KINDS = List.of(QueuedUrl.Kind.values());

    private static final List<QueuedUrl.Hint> HINTS = List.of(QueuedUrl.Hint.values());
    private static final List<Totals.Count> COUNTS = List.of(Totals.Count.values());

    private static final List<MetadataKey.Topic> TOPICS = List.of(MetadataKey.Topic.values());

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
    static byte[] metadataKey(MetadataKey key) {
        return new Packer()
                .octet('n')
                .octet(key.topic().ordinal())
                .raw(key.name())
                .toArray();
    }

    static boolean isMetadataOn(Set<MetadataKey.Topic> topics, byte[] key) {
        return key[0] == 'n' && topics.contains(TOPICS.get(key[1]));
    }

    static byte[] pagesKey(String host) {
        return new Packer().octet(PAGES_PREFIX[0]).raw(host).toArray();
    }

    static byte[] counterValue(long count) {
        return ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(count)
                .array();
    }

    static long readCounter(byte @Nullable [] value) {
        return value == null
                ? 0
                : ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN).getLong();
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

    static byte[] historyValue(FetchHistory history) {
        return writeHistory(new Packer(), history).toArray();
    }

    static FetchHistory readHistory(Unpacker in) {
        long line = in.number();
        long content = in.number() - 1;
        int status = (int) in.number();
        long flags = in.number();
        Set<Gap> gaps = flags < 2
                ? Set.of()
                : Stream.of(Gap.values())
                        .filter(gap -> (flags & bitOf(gap)) != 0)
                        .collect(Collectors.toUnmodifiableSet());
        return new FetchHistory(
                line,
                content,
                status,
                (flags & 1) != 0,
                in.flag(),
                (int) in.number(),
                in.fixed(),
                in.number() - 1,
                in.optionalText(),
                in.optionalText(),
                gaps);
    }

    @SuppressWarnings("EnumOrdinal")
    private static long bitOf(Gap gap) {
        return 2L << gap.ordinal();
    }

    /** Returns a key after all that start with a prefix. */
    static byte[] endOf(byte[] prefix) {
        byte[] end = Arrays.copyOf(prefix, prefix.length);
        end[end.length - 1]++;
        return end;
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

    static Packer writeEntry(Packer out, String origin, QueuedUrl entry) {
        out.text(entry.url().toString().substring(origin.length()))
                .octet(KINDS.indexOf(entry.kind()) | HINTS.indexOf(entry.hint()) << 4)
                .number(entry.depth())
                .text(entry.referrer())
                .number(entry.attempts())
                .number(entry.notBefore())
                .number(entry.chain().size());
        for (Hop hop : entry.chain()) {
            OutputLine line = hop.line();
            out.text(hop.url().toString()).text(hop.referrer());
            out.bytes(line == null ? null : line.bytes());
            if (line != null) {
                Change change = line.change();
                out.number(line.status()).flag(line.failed()).text(change == null ? null : change.name());
                writeHistory(
                        out.fixed(line.fingerprint().high())
                                .fixed(line.fingerprint().low()),
                        line.history());
            }
        }
        return out;
    }

    static QueuedUrl readEntry(Unpacker in, String origin, long position) {
        WebUrl url = WebUrl.restore(origin.concat(in.text()));
        int kindAndHint = (int) in.number();
        int depth = (int) in.number();
        String referrer = in.optionalText();
        int attempts = (int) in.number();
        long notBefore = in.number();
        List<Hop> chain = new ArrayList<>();
        for (long left = in.number(); left > 0; left--) {
            WebUrl hopUrl = WebUrl.restore(in.text());
            String hopReferrer = in.optionalText();
            byte[] bytes = in.bytes();
            OutputLine line = bytes == null ? null : readLine(bytes, in);
            chain.add(new Hop(hopUrl, hopReferrer, line));
        }
        return new QueuedUrl(
                position,
                url,
                KINDS.get(kindAndHint & 15),
                HINTS.get(kindAndHint >> 4),
                depth,
                referrer,
                attempts,
                notBefore,
                List.copyOf(chain));
    }

    private static Packer writeHistory(Packer out, FetchHistory history) {
        long flags = history.asset() ? 1 : 0;
        for (Gap gap : history.gaps()) {
            flags |= bitOf(gap);
        }
        return out.number(history.line())
                .number(history.content() + 1)
                .number(history.status())
                .number(flags)
                .flag(history.due())
                .number(Integer.toUnsignedLong(history.settingsHash()))
                .fixed(history.digest())
                .number(history.length() + 1)
                .text(history.etag())
                .text(history.modified());
    }

    private static OutputLine readLine(byte[] bytes, Unpacker in) {
        int status = (int) in.number();
        boolean failed = in.flag();
        String change = in.optionalText();
        return new OutputLine(
                bytes,
                status,
                failed,
                change == null ? null : Change.valueOf(change),
                new Fingerprint(in.fixed(), in.fixed()),
                readHistory(in));
    }
}
