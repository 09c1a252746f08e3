package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.RecentFingerprints;
import dev.bloomcrawl.core.store.CommitLog;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Knows which folders have given a new page that asks to be indexed. Nothing is held for lying in one of those. Thread-safe. */
final class Folders {
    /** Deeper folders count as the one at this depth. */
    private static final int DEEPEST = 8;

    private final Marks good;
    /** Most pages lie in the folder of an earlier one. */
    private final RecentFingerprints added = new RecentFingerprints(1 << 12);

    Folders(CommitLog log, long cacheBytes) {
        good = new Marks(new Entries(log, "good "), cacheBytes);
    }

    /** Takes note of such a page. Its folders are marked from the top down, so a marked one has marked parents. */
    void addPage(WebUrl url) {
        String text = url.toString();
        Fingerprint asWritten =
                Fingerprint.of(text.substring(0, Math.max(url.pathStart(), text.lastIndexOf('/', url.pathEnd() - 2))));
        if (!added.contains(asWritten)) {
            fromTop(url, folderOf(url)).forEach(good::add);
            added.add(asWritten);
        }
    }

    boolean hasAnyPage(WebUrl url) {
        return good.has(url.origin() + "/");
    }

    /** Returns a URL's folder and the widest one above it, as far as they have given no such page. */
    List<Family> familiesOf(WebUrl url) {
        String folder = folderOf(url);
        return good.has(folder) || !hasAnyPage(url)
                ? List.of()
                : Stream.concat(
                                Stream.of(folder),
                                fromTop(url, folder).stream()
                                        .filter(each -> !good.has(each))
                                        .limit(1))
                        .distinct()
                        .map(Family::under)
                        .toList();
    }

    private static List<String> fromTop(WebUrl url, String folder) {
        List<String> folders = new ArrayList<>();
        for (int slash = url.pathStart(); slash >= 0; slash = folder.indexOf('/', slash + 1)) {
            folders.add(folder.substring(0, slash + 1));
        }
        return folders;
    }

    /** A last slash ends the page's own name. */
    private static String folderOf(WebUrl url) {
        String path = url.path();
        int end = 0;
        for (int depth = 0, next;
                depth < DEEPEST && (next = path.indexOf('/', end + 1)) > 0 && next < path.length() - 1;
                depth++) {
            end = next;
        }
        return url.origin() + Family.mask(path.substring(0, end)) + "/";
    }
}
