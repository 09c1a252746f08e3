package dev.bloomcrawl.output.files;

import dev.bloomcrawl.base.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;

/**
 * Moves the files of single pages into place. A worker writes and syncs a file in the staging folder, and the commit
 * records where it goes. Only then is it moved there, by the committer or by recovery. So a file is in place only if
 * its page is done.
 */
public record PageFiles(Disk disk, Path root, Path staging) {
    /** Both are relative and hold no white space. */
    public record Move(String staged, String target) {
        public static Move parse(String text) {
            return new Move(text.substring(0, text.indexOf(' ')), text.substring(text.indexOf(' ') + 1));
        }

        @Override
        public String toString() {
            return staged + " " + target;
        }
    }

    /** Finishes the moves of the latest commit that had any, and drops what was staged for later ones. */
    public void recover(List<Move> committed) throws IOException {
        if (Files.exists(staging)) {
            place(committed.stream()
                    .filter(move -> Files.exists(staging.resolve(move.staged())))
                    .toList());
            PathUtils.cleanDirectory(staging);
        }
    }

    public void prepare() throws IOException {
        Files.createDirectories(staging);
        disk.syncDirectory(staging.toAbsolutePath().resolve("..").normalize());
    }

    /** For any thread. */
    public void stage(Move move, InputStream content) throws IOException {
        Path staged = staging.resolve(move.staged());
        try (content;
                FileChannel channel = disk.open(staged)) {
            byte[] chunk = new byte[Math.max(4 << 10, Math.min(content.available(), 128 << 10))];
            for (int count; (count = content.read(chunk)) >= 0; ) {
                disk.write(staged, channel, ByteBuffer.wrap(chunk, 0, count));
            }
            disk.sync(staged, channel);
        }
    }

    public void beforeCommit(List<Move> moves) throws IOException {
        if (!moves.isEmpty()) {
            disk.syncDirectory(staging);
        }
    }

    /** Returns once the moves would survive a power cut. */
    public void place(List<Move> moves) throws IOException {
        Set<Path> changed = new LinkedHashSet<>();
        for (Move move : moves) {
            Path target = root.resolve(move.target());
            Path folder = Objects.requireNonNull(target.getParent());
            if (changed.add(folder)) {
                for (Path above = folder; !Files.isDirectory(above); ) {
                    above = Objects.requireNonNullElse(above.getParent(), root);
                    changed.add(above);
                }
                Files.createDirectories(folder);
            }
            disk.rename(staging.resolve(move.staged()), target);
        }
        for (Path folder : changed) {
            disk.syncDirectory(folder);
        }
    }
}
