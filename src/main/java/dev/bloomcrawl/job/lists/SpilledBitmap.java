package dev.bloomcrawl.job.lists;

import dev.bloomcrawl.filter.AtomicBitmap;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A bitmap in a scratch file: each 64 bits that are not all clear, after their number, and then -1. */
final class SpilledBitmap {
    private final Path file;

    private SpilledBitmap(Path file) {
        this.file = file;
    }

    /** Moves a bitmap to a file, and leaves it clear. */
    static SpilledBitmap drain(AtomicBitmap bits, Path file) throws IOException {
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 16))) {
            for (long bit = bits.nextSet(0); bit >= 0; ) {
                long index = bit >> 6;
                long word = 0;
                for (; bit >> 6 == index; bit = bits.nextSet(bit)) {
                    word |= 1L << bit;
                    bits.clear(bit);
                }
                out.writeInt((int) index);
                out.writeLong(word);
            }
            out.writeInt(-1);
        }
        return new SpilledBitmap(file);
    }

    /** Clears each bit of a bitmap that is not set in this one. */
    void retainIn(AtomicBitmap bits) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16))) {
            long index = Long.MIN_VALUE;
            long word = 0;
            for (long bit = bits.nextSet(0); bit >= 0; bit = bits.nextSet(bit + 1)) {
                while (index < bit >> 6) {
                    int next = in.readInt();
                    index = next < 0 ? Long.MAX_VALUE : next;
                    word = next < 0 ? 0 : in.readLong();
                }
                if (index != bit >> 6 || (word & (1L << bit)) == 0) {
                    bits.clear(bit);
                }
            }
        }
    }
}
