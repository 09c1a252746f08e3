package dev.bloomcrawl.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes the numbers and texts of {@link Codec}. */
final class Packer {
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
