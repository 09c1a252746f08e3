package dev.bloomcrawl.fetch;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Finds the name that a folder has for a file that was asked for in the wrong letter case. Thread-safe.
 *
 * <p>Each folder is listed at most once, and only its names with capitals are kept: the others can be guessed. Once the
 * memory is spent, nothing more is listed. That can cost a broken link its hint, but no link is judged by this class.
 */
final class OtherCaseNames {
    private static final int BYTES_PER_ENTRY = 160;

    /** By folder, and then by name in lower case. */
    private final Map<Path, Map<String, String>> folders = new HashMap<>();

    private long bytesLeft;

    OtherCaseNames(long mostBytes) {
        bytesLeft = mostBytes;
    }

    /** Returns the spelling to try. The file need not exist. */
    synchronized String spellingIn(Path folder, String name) {
        if (bytesLeft > 0) {
            folders.computeIfAbsent(folder, this::list);
        }
        String lowerCase = name.toLowerCase(Locale.ROOT);
        return folders.getOrDefault(folder, Map.of()).getOrDefault(lowerCase, lowerCase);
    }

    private Map<String, String> list(Path folder) {
        Map<String, String> names = new HashMap<>();
        spend(folder.toString());
        try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
            for (Path child : children) {
                String name = String.valueOf(child.getFileName());
                String lowerCase = name.toLowerCase(Locale.ROOT);
                if (bytesLeft > 0 && !name.equals(lowerCase)) {
                    names.put(lowerCase, name);
                    spend(name);
                }
            }
        } catch (IOException | DirectoryIteratorException notAReadableFolder) {
            // The names in lower case can still be tried.
        }
        return names;
    }

    private void spend(String name) {
        bytesLeft -= BYTES_PER_ENTRY + 4L * name.length();
    }
}
