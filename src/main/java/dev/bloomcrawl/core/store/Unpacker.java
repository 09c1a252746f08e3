package dev.bloomcrawl.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Packer} wrote. */
final class Unpacker {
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
