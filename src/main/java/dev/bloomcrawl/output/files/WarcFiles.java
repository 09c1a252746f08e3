package dev.bloomcrawl.output.files;

import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.base.disk.DurableFile;
import dev.bloomcrawl.base.disk.FileAlteredException;
import dev.bloomcrawl.base.disk.StaleStateException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files under {@code warc/}. The one being written ends in {@code .open}, and is cut back to its committed length on
 * opening. It gets its final name only when all of it is committed, so every {@code .warc.gz} is whole at every moment,
 * and is never touched again. For the committer alone.
 */
public final class WarcFiles implements Closeable {
    private static final String OPEN = ".open";
    private static final Pattern NAME = Pattern.compile("crawl-(\\d{5,18})\\.warc\\.gz(\\.open)?");

    private final Disk disk;
    private final Path folder;
    private final Path scratch;
    private final String software;
    private final long rollAt;
    private final List<WarcRecords> planned = new ArrayList<>();
    private long number;
    private long length;
    private boolean startsFile;
    private @Nullable DurableFile file;

    /** Takes the committed {@link #number} and {@link #length}. */
    public WarcFiles(Disk disk, Path folder, Path scratch, String software, long rollAt, long number, long length)
            throws IOException {
        this.disk = disk;
        this.folder = folder;
        this.scratch = scratch;
        this.software = software;
        this.rollAt = rollAt;
        this.number = number;
        Files.deleteIfExists(openPath(number + 1));
        if (length > 0 && Files.notExists(finalPath(number))) {
            FileAlteredException.requireLength(openPath(number), length);
            this.file = new DurableFile(disk, openPath(number), length);
            this.length = length;
        }
    }

    /**
     * Returns the steps that would set aside whatever lies past the committed number and length. There are none if
     * opening would destroy nothing.
     *
     * @param afterCrash the open file may be longer, and the next may have been started
     */
    public static List<String> surplus(Path folder, long number, long length, boolean afterCrash) throws IOException {
        Path sealed = finalPath(folder, number);
        if (length > 0 && Files.notExists(sealed)) {
            FileAlteredException.requireLength(Path.of(sealed + OPEN), length);
        }
        List<String> steps = new ArrayList<>();
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            for (Path file : files.sorted().toList()) {
                Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
                long ahead = name.matches() ? Long.parseLong(name.group(1)) - number : -1;
                boolean crashCanExplain =
                        afterCrash && ahead <= 1 && file.toString().endsWith(OPEN);
                if (ahead > 0 && !crashCanExplain) {
                    steps.add("move " + file + " away");
                } else if (ahead == 0 && length > 0 && Files.size(file) > length && !crashCanExplain) {
                    steps.add(StaleStateException.cutting(file, length));
                }
            }
        }
        return steps;
    }

    /** A file that is open for reading, under its final name, and how much of it is committed. */
    public record Committed(String name, FileChannel channel, long length) {}

    /** Opens the files up to the committed number and length. The caller closes them. A running crawl may go on meanwhile. */
    public static void openCommitted(Path folder, long number, long length, Consumer<Committed> owner)
            throws IOException {
        for (long nth = 1; nth <= number; nth++) {
            Path sealed = finalPath(folder, nth);
            FileChannel channel;
            try {
                channel = FileChannel.open(Path.of(sealed + OPEN));
            } catch (NoSuchFileException finished) {
                channel = FileChannel.open(sealed);
            }
            owner.accept(new Committed(
                    String.valueOf(sealed.getFileName()),
                    channel,
                    nth == number && length > 0 ? length : channel.size()));
        }
    }

    /** Returns the number of the latest file, as it will be once what is planned is written. */
    public long number() {
        return number;
    }

    /** Returns that file's length, or zero if it is finished. */
    public long length() {
        return length;
    }

    public void plan(List<WarcRecords> records) throws IOException {
        if (!records.isEmpty() && (length == 0 || length >= rollAt)) {
            startsFile = true;
            length = 0;
            planned.add(WarcRecords.info(finalPath(++number).getFileName().toString(), software, scratch));
        }
        planned.addAll(records);
        planned.forEach(each -> length += each.length());
    }

    /** Returns once what was planned would survive a power cut. */
    public void write() throws IOException {
        if (startsFile) {
            startsFile = false;
            seal(number - 1);
            Files.createDirectories(folder);
            file = new DurableFile(disk, openPath(number), 0);
            disk.syncDirectory(folder);
            disk.syncDirectory(folder.toAbsolutePath().resolve("..").normalize());
        }
        if (file != null && !planned.isEmpty()) {
            FileAlteredException.requireLength(openPath(number), file.length());
            for (WarcRecords records : planned) {
                records.moveTo(file);
            }
            file.sync();
            planned.clear();
        }
    }

    /** Gives the open file its final name. All that was written must have been committed. */
    public void finish() throws IOException {
        seal(number);
        length = 0;
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private void seal(long open) throws IOException {
        if (file != null) {
            // Recovery may have cut it.
            file.sync();
            file.close();
            file = null;
            disk.rename(openPath(open), finalPath(open));
            disk.syncDirectory(folder);
        }
    }

    private Path finalPath(long nth) {
        return finalPath(folder, nth);
    }

    private static Path finalPath(Path folder, long nth) {
        return folder.resolve(String.format(Locale.ROOT, "crawl-%05d.warc.gz", nth));
    }

    private Path openPath(long nth) {
        return Path.of(finalPath(nth) + OPEN);
    }
}
