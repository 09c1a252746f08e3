package dev.bloomcrawl.job.lists;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.TextFiles;
import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.base.url.Canonicalizer;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.filter.CountingBloomFilter;
import dev.bloomcrawl.filter.Filter;
import dev.bloomcrawl.filter.FilterFile;
import dev.bloomcrawl.filter.KeyBatch;
import dev.bloomcrawl.model.ConfigException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A filter file, in memory. One that is open for changes is locked until it is closed, and the file is replaced only by
 * {@link #save}, as a whole.
 */
public final class StoredFilter implements Closeable {
    private final Path file;
    private final FileChannel channel;
    private final Filter filter;
    private final Canonicalizer urls;

    private StoredFilter(Path file, FileChannel channel, FilterFile content) {
        this.file = file;
        this.channel = channel;
        this.filter = content.filter();
        // A program that wrote it through the library may have used the label for something else.
        this.urls = Objects.requireNonNullElseGet(
                Canonicalizer.fromLabel(content.label()), Configuration::defaultComparison);
    }

    public static void create(Path file, long keys, double rate, boolean counting) throws IOException {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new ConfigException(file + " exists; delete it first, or choose another name");
        }
        if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
            throw new ConfigException("the folder of " + file + " does not exist");
        }
        HeapCheck.require((long) (BloomFilter.bytesNeeded(keys, rate, 64) * (counting ? 4.0 : 1.0)), "this filter");
        Filter filter = counting ? CountingBloomFilter.create(keys, rate) : BloomFilter.create(keys, rate);
        new Disk()
                .replace(
                        file,
                        new FilterFile(filter, Configuration.defaultComparison().label())::writeTo);
    }

    public static StoredFilter open(Path file, boolean toChange) throws IOException {
        FileChannel channel;
        Object identity;
        try {
            identity = identityOf(file);
            channel = toChange
                    ? FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)
                    : FileChannel.open(file);
        } catch (NoSuchFileException e) {
            throw new ConfigException(
                    file + " does not exist; make it with: bloomcrawl filter create FILE --expected N");
        } catch (IOException e) {
            throw TextFiles.unreadable(file.toString(), e);
        }
        boolean opened = false;
        try {
            // The holder of the lock may have replaced the file just before letting go.
            if (toChange && (channel.tryLock() == null || !identity.equals(identityOf(file)))) {
                throw new ConfigException(file + " is being changed by another bloomcrawl; wait for it to end");
            }
            StoredFilter stored = new StoredFilter(file.toRealPath(), channel, read(file, channel));
            opened = true;
            return stored;
        } finally {
            if (!opened) {
                channel.close();
            }
        }
    }

    public Filter filter() {
        return filter;
    }

    /** Adds a list, and prints the lines that were new. */
    public void add(Input list, Printer out, ListProgress progress) throws IOException {
        apply(filter::add, list, true, out, progress);
    }

    /** Prints the lines that may be present, or else those that are surely absent. */
    public void check(Input list, boolean present, Printer out, ListProgress progress) throws IOException {
        apply(filter::mightContain, list, present, out, progress);
    }

    /** Removes a list, and returns how many of its lines were surely absent. */
    public long remove(Input list, ListProgress progress) throws IOException {
        if (!(filter instanceof CountingBloomFilter counting)) {
            throw new ConfigException(file + " is a plain filter, whose keys share bits, so none can be removed;"
                    + " make one with filter create --counting");
        }
        long[] absent = new long[1];
        progress.begin("reading " + list.name());
        LineBatch.forEach(list, urls, progress, () -> {}, batch -> {
            counting.remove(batch.hashes);
            absent[0] += IntStream.range(0, batch.size())
                    .filter(i -> !batch.hashes.answer(i))
                    .count();
        });
        return absent[0];
    }

    /** Replaces the file. A copy of a crawl's checkpoint loses that crawl's name, as it is no longer true to it. */
    public void save() throws IOException {
        new Disk().replace(file, new FilterFile(filter, urls.label())::writeTo);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void apply(Consumer<KeyBatch> operation, Input list, boolean printed, Printer out, ListProgress progress)
            throws IOException {
        progress.begin("reading " + list.name());
        LineBatch.forEach(list, urls, progress, out, batch -> {
            operation.accept(batch.hashes);
            for (int i = 0; i < batch.size(); i++) {
                if (batch.hashes.answer(i) == printed) {
                    out.print(batch.lines.get(i));
                }
            }
        });
        out.flush();
    }

    private static FilterFile read(Path file, FileChannel channel) {
        try {
            HeapCheck.require(channel.size(), file.toString());
            // Left open: closing it would release the lock.
            return FilterFile.readFrom(Channels.newInputStream(channel));
        } catch (IOException e) {
            throw TextFiles.unreadable(file.toString(), e);
        }
    }

    private static Object identityOf(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return Arrays.asList(attributes.fileKey(), attributes.lastModifiedTime());
    }
}
