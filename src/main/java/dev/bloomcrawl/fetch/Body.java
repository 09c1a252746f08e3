package dev.bloomcrawl.fetch;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomcrawl.base.system.PageMemory;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a response, in memory or in a scratch file, for one thread. A failure of the scratch file is an {@link
 * UncheckedIOException}, so that nobody takes it for the server's fault.
 */
public final class Body implements AutoCloseable {
    static final Hasher64 XXH3 = Hashing.xxh3_64();

    private static final byte[] EMPTY = {};
    private static final int CHUNK = 16 << 10;

    private final BodySpace space;
    private byte[] memory = EMPTY;
    private @Nullable Path file;
    private int length;
    private boolean cut;
    /** Its memory is a buffer that the next body may use. */
    private boolean isInBuffer;

    private final PageMemory.Claim claim;
    /** The start of the scratch file, once it was read back. */
    private byte[] loaded = EMPTY;

    Body(BodySpace space) {
        this.claim = space.pages.claim();
        this.space = space;
    }

    public int length() {
        return length;
    }

    /** Returns whether more was sent than the limit allows. */
    public boolean isCut() {
        return cut;
    }

    /** Returns the first bytes, enough to tell what it is. */
    public byte[] start() {
        return start(BodyRule.START_LENGTH);
    }

    public byte[] start(int count) {
        if (file == null) {
            return Arrays.copyOf(memory, Math.min(count, length));
        }
        try (InputStream in = open()) {
            return in.readNBytes(count);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns its XXH3 hash. */
    public long digest() {
        if (file == null) {
            return XXH3.hashBytesToLong(memory, 0, length);
        }
        HashStream64 hash = XXH3.hashStream();
        try (InputStream in = open()) {
            byte[] chunk = new byte[CHUNK];
            for (int count; (count = in.read(chunk)) >= 0; ) {
                hash.putBytes(chunk, 0, count);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return hash.getAsLong();
    }

    /** Forgets what lies past a limit. */
    public void cutTo(int limit) {
        cut |= length > limit;
        length = Math.min(length, limit);
    }

    /** Returns a stream that stays valid after this is closed, unless it is in a file. */
    public InputStream open() {
        try {
            return file == null
                    ? new ByteArrayInputStream(isInBuffer ? Arrays.copyOf(memory, length) : memory, 0, length)
                    : new BufferedInputStream(BoundedInputStream.builder()
                            .setInputStream(new FileInputStream(file.toFile()))
                            .setMaxCount(length)
                            .get());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Returns it up to a limit, from the start of an array. A large body waits here for memory, and is cut at half of
     * what a page may take.
     */
    public ByteBuffer load(int limit) {
        return load(limit, claim);
    }

    /** The same, paid for by another claim. */
    public ByteBuffer load(int limit, PageMemory.Claim claim) {
        isInBuffer = false;
        return borrow(limit, claim);
    }

    /** The same, but once this is closed the bytes may be another body's, unless {@link #load} was called too. */
    public ByteBuffer borrow(int limit, PageMemory.Claim claim) {
        int wanted = (int) Math.min(Math.min(length, limit), claim.limit() / 2);
        if (file == null) {
            return ByteBuffer.wrap(memory, 0, wanted);
        }
        if (wanted > loaded.length) {
            claim.takeUpTo(wanted);
            loaded = new byte[wanted];
            try (InputStream in = open()) {
                // In pieces: the JDK makes a native copy of each read.
                for (int done = 0; done < wanted; done += CHUNK) {
                    in.readNBytes(loaded, done, Math.min(CHUNK, wanted - done));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return ByteBuffer.wrap(loaded, 0, wanted);
    }

    /** Returns the claim that pays for whatever is made from this body. It ends when the body is closed. */
    public PageMemory.Claim memory() {
        return claim;
    }

    /** The same as {@link #fill}, into a buffer that is used again and again if it fits. */
    void fillBuffer(InputStream in, long expected, int limit) throws IOException {
        byte[] buffer = expected < BodySpace.BUFFER ? space.takeBuffer() : null;
        isInBuffer = buffer != null;
        memory = buffer == null ? memory : buffer;
        fill(in, expected, limit);
    }

    /** Reads a stream to its end or to a limit. If the stream fails, what came before is kept.
     *
     * @param expected the length announced, or a negative number
     */
    void fill(InputStream in, long expected, int limit) throws IOException {
        // One byte more than announced, so that the read that finds the end has room.
        long wanted = expected < 0 ? CHUNK : Math.min(expected, limit) + 1;
        while (length < limit) {
            if (length == memory.length && !grow((int) Math.min(limit, Math.max(wanted, 2L * length)))) {
                if (spill(in, limit)) {
                    return;
                }
                break;
            }
            int count = in.read(memory, length, Math.min(memory.length, limit) - length);
            if (count < 0) {
                return;
            }
            length += count;
        }
        cut = in.read() >= 0;
    }

    void markCut() {
        cut = true;
    }

    private boolean grow(int capacity) {
        if (capacity > BodySpace.LARGEST_IN_MEMORY || !space.tryTake(capacity - memory.length)) {
            return false;
        }
        byte[] larger = Arrays.copyOf(memory, capacity);
        returnBuffer();
        memory = larger;
        return true;
    }

    /** Returns whether the stream ended before the limit. */
    private boolean spill(InputStream in, int limit) throws IOException {
        try (OutputStream out = createFile()) {
            write(out, memory, length);
            freeMemory();
            byte[] chunk = new byte[CHUNK];
            while (length < limit) {
                int count = in.read(chunk, 0, Math.min(CHUNK, limit - length));
                if (count < 0) {
                    return true;
                }
                write(out, chunk, count);
                length += count;
            }
            return false;
        }
    }

    private OutputStream createFile() {
        try {
            file = Files.createTempFile(space.scratch, "body", null);
            return new FileOutputStream(file.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(OutputStream out, byte[] bytes, int count) {
        try {
            out.write(bytes, 0, count);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void freeMemory() {
        space.giveBack(memory.length);
        returnBuffer();
        memory = EMPTY;
    }

    private void returnBuffer() {
        if (isInBuffer) {
            space.keepBuffer(memory);
            isInBuffer = false;
        }
    }

    @Override
    public void close() {
        freeMemory();
        loaded = EMPTY;
        claim.close();
        if (file != null) {
            // A file that stays is cleared by the next run.
            file.toFile().delete();
            file = null;
        }
        length = 0;
    }
}
