package dev.bloomcrawl.fetch;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks names up in a folder and below it. It remembers the answers, so the disk is asked once for each. Thread-safe. */
final class FolderFiles {
    enum Kind {
        FILE,
        FOLDER,
        /** A symbolic link that leads out of the top folder, or nowhere. */
        OUTSIDE,
        OTHER
    }

    /** A file or folder. Its name is its path from the top, with a slash before each part. */
    record Entry(Path path, String name, Kind kind) {}

    final Entry top;

    private final LruCache<Optional<Entry>> known;
    private final OtherCaseNames otherCaseNames;

    FolderFiles(Path folder, long mostBytes) throws IOException {
        top = new Entry(folder.toRealPath(), "", Kind.FOLDER);
        known = new LruCache<>(mostBytes / 2);
        otherCaseNames = new OtherCaseNames(mostBytes / 2);
    }

    /** Letter case counts, as on most hosts, even if this disk ignores it. */
    @Nullable
    Entry child(Entry folder, String name) {
        if (folder.kind() != Kind.FOLDER || name.contains("/") || name.contains(File.separator)) {
            return null;
        }
        String key = folder.name() + "/" + name;
        Optional<Entry> entry = known.get(key);
        if (entry == null) {
            entry = Optional.ofNullable(look(folder, name, key));
            known.put(key, entry, 300 + 4L * key.length());
        }
        return entry.orElse(null);
    }

    @Nullable
    Entry childInAnyCase(Entry folder, String name) {
        Entry exact = child(folder, name);
        return exact != null || folder.kind() != Kind.FOLDER
                ? exact
                : child(folder, otherCaseNames.spellingIn(folder.path(), name));
    }

    /** Returns what a path is, following a symbolic link only inside the top folder. */
    Kind kindOf(Path path, BasicFileAttributes own) {
        try {
            if (own.isSymbolicLink() && !path.toRealPath().startsWith(top.path())) {
                return Kind.OUTSIDE;
            }
            BasicFileAttributes target =
                    own.isSymbolicLink() ? Files.readAttributes(path, BasicFileAttributes.class) : own;
            return target.isRegularFile() ? Kind.FILE : target.isDirectory() ? Kind.FOLDER : Kind.OTHER;
        } catch (IOException leadsNowhere) {
            return Kind.OUTSIDE;
        }
    }

    private @Nullable Entry look(Entry folder, String name, String key) {
        try {
            Path path = folder.path().resolve(name);
            if (name.equals("..") || name.equals(".")) {
                return null;
            }
            BasicFileAttributes attributes =
                    Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            boolean isSpelledSo = name.equals(
                    String.valueOf(path.toRealPath(LinkOption.NOFOLLOW_LINKS).getFileName()));
            // A junction on Windows is no symbolic link, and may lead anywhere.
            boolean leaves = attributes.isOther() && !path.toRealPath().startsWith(top.path());
            return isSpelledSo ? new Entry(path, key, leaves ? Kind.OUTSIDE : kindOf(path, attributes)) : null;
        } catch (IOException | InvalidPathException missing) {
            return null;
        }
    }
}
