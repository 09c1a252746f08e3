package dev.bloomcrawl.job.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.core.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Stops the world before each write, sync and rename, and keeps what the directory would hold after each kind of crash
 * there. It knows which bytes and which names have been synced. The store's own files are taken as they stand, since
 * each of its writes is atomic and synced.
 */
final class CrashRecorder extends Disk {
    /** A directory after a crash: the content of each file, one character a byte. */
    record Wreck(String cause, Map<Path, String> files) {
        void restoreTo(Path directory) throws IOException {
            for (Map.Entry<Path, String> file : files.entrySet()) {
                Path path = directory.resolve(file.getKey());
                Files.createDirectories(path.getParent());
                Files.writeString(path, file.getValue(), ISO_8859_1);
            }
        }
    }

    private static final class Inode {
        String synced = "";
    }

    final List<Wreck> wrecks = new ArrayList<>();
    int points;
    boolean recording = true;

    /** Runs after a checkpoint has read its admission number, and before it copies the bits. */
    Runnable duringCheckpoint = () -> {};

    private final Path root;
    private final Map<Path, Inode> names = new HashMap<>();
    private final Map<Path, Inode> syncedNames = new HashMap<>();
    private final Set<List<Object>> distinct = new HashSet<>();
    private int storeWrites;

    /** Whatever the directory already holds counts as synced. */
    CrashRecorder(Path root) {
        this.root = root;
        contents(root).forEach((name, content) -> {
            if (!name.startsWith("state/db")) {
                names.computeIfAbsent(root.resolve(name), path -> new Inode()).synced = content;
            }
        });
        syncedNames.putAll(names);
    }

    Store watch(Store store) {
        return HookedStore.around(store, method -> {
            if (method.equals("write") || method.equals("forget")) {
                crashPoint("store " + method);
                storeWrites += method.equals("write") ? 1 : 0;
            }
        });
    }

    @Override
    public FileChannel open(Path file) throws IOException {
        if (file.endsWith("seen.bloom" + DRAFT_SUFFIX)) {
            duringCheckpoint.run();
        }
        crashPoint("create " + file.getFileName());
        names.computeIfAbsent(file, path -> new Inode());
        return super.open(file);
    }

    @Override
    public void write(Path file, FileChannel channel, ByteBuffer bytes) throws IOException {
        crashPoint("write " + file.getFileName());
        super.write(file, channel, bytes);
    }

    @Override
    public void truncate(Path file, FileChannel channel, long length) throws IOException {
        crashPoint("truncate " + file.getFileName());
        super.truncate(file, channel, length);
    }

    @Override
    public void sync(Path file, FileChannel channel) {
        crashPoint("sync " + file.getFileName());
        names.get(file).synced = read(file);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        crashPoint("rename " + from.getFileName());
        super.rename(from, to);
        names.put(to, names.remove(from));
    }

    @Override
    public void delete(Path file) throws IOException {
        crashPoint("delete " + file.getFileName());
        super.delete(file);
        names.remove(file);
    }

    @Override
    public void syncDirectory(Path directory) {
        crashPoint("sync folder " + directory.getFileName());
        syncedNames.keySet().removeIf(path -> path.getParent().equals(directory));
        names.forEach((path, inode) -> {
            if (path.getParent().equals(directory)) {
                syncedNames.put(path, inode);
            }
        });
    }

    void crashPoint(String step) {
        if (!recording) {
            return;
        }
        String point = "point " + ++points + ", before " + step;
        keep("kill at " + point, names, CrashRecorder::read);
        keep("power cut at " + point, syncedNames, path -> syncedNames.get(path).synced);
        keep("torn power cut at " + point, names, path -> torn(names.get(path).synced, read(path)));
    }

    /** The new names and lengths reached the disk, but only half of the new bytes. */
    private static String torn(String synced, String written) {
        int lost = (written.length() - synced.length() + 1) / 2;
        return lost <= 0 ? synced : written.substring(0, written.length() - lost) + "\0".repeat(lost);
    }

    private void keep(String cause, Map<Path, Inode> survivors, Function<Path, String> content) {
        Map<Path, String> files = new HashMap<>();
        survivors.keySet().forEach(path -> files.put(root.relativize(path), content.apply(path)));
        if (distinct.add(List.of(Map.copyOf(files), storeWrites))) {
            contents(root.resolve("state/db"))
                    .forEach((name, bytes) -> files.put(Path.of("state/db").resolve(name), bytes));
            files.put(Path.of("state/lock"), "");
            wrecks.add(new Wreck(cause, files));
        }
    }

    private static Map<Path, String> contents(Path directory) {
        Map<Path, String> contents = new HashMap<>();
        try (Stream<Path> paths = Files.exists(directory) ? Files.walk(directory) : Stream.empty()) {
            // Reading a lock file would release the lock.
            paths.filter(path -> Files.isRegularFile(path) && !path.endsWith("lock") && !path.endsWith("LOCK"))
                    .forEach(path -> contents.put(directory.relativize(path), read(path)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return contents;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
