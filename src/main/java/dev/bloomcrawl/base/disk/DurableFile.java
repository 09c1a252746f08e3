package dev.bloomcrawl.base.disk;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A file that only grows. What was written before {@link #sync} survives a power cut; the rest may not. */
public final class DurableFile extends OutputStream {
    private final Disk disk;
    private final Path path;
    private final FileChannel channel;
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 17);
    private long length;

    /** Opens or creates a file, and cuts off whatever follows its first {@code length} bytes. */
    public DurableFile(Disk disk, Path path, long length) throws IOException {
        this.disk = disk;
        this.path = path;
        this.length = length;
        this.channel = disk.open(path);
        try {
            if (channel.size() > length) {
                disk.truncate(path, channel, length);
            }
            channel.position(length);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    public long length() {
        return length;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
        for (int done = 0; done < count; ) {
            if (!buffer.hasRemaining()) {
                flush();
            }
            int piece = Math.min(buffer.remaining(), count - done);
            buffer.put(bytes, offset + done, piece);
            done += piece;
        }
        length += count;
    }

    @Override
    public void flush() throws IOException {
        if (buffer.position() > 0) {
            disk.write(path, channel, buffer.flip());
            buffer.clear();
        }
    }

    public void sync() throws IOException {
        flush();
        disk.sync(path, channel);
    }

    /** Drops what is still buffered: nothing that was not synced is wanted. */
    @Override
    public void close() throws IOException {
        channel.close();
    }
}
