package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageAudit;
import dev.bloomcrawl.pipeline.page.PageRecord;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What each URL of a crawl gave. Every link asks this, so the plain answers are packed into an array, for as many as a share
 * of the heap holds. The rest, and all ids, are on disk. For one thread.
 */
final class Answers {
    /** For each slot: a fingerprint's two halves, and the packed answer. */
    private static final int SLOT = 3;

    private static final int NOINDEX = 1;
    private static final int LISTS_LINKS = 2;
    private static final int IDS_KNOWN = 4;
    private static final int IS_PAGE = 8;
    private static final int CHALLENGE = 16;
    private static final int TAKEN = 32;

    /**
     * What one URL gave. What it lacks is empty.
     *
     * @param number its place among the crawl's URLs
     * @param fragment that of its Location
     */
    record Answer(int number, int status, int flags, String error, String location, String fragment) {
        boolean noindex() {
            return (flags & NOINDEX) != 0;
        }

        /** Returns whether its line names all its links. */
        boolean listsLinks() {
            return (flags & LISTS_LINKS) != 0;
        }

        /** Returns whether its body was seen to be HTML. */
        boolean isPage() {
            return (flags & IS_PAGE) != 0;
        }

        boolean challenge() {
            return (flags & CHALLENGE) != 0;
        }
    }

    private final long[] slots;
    private final TextTable others;
    private final TextTable ids;
    private final LruCache<Set<String>> recentIds =
            new LruCache<>(Runtime.getRuntime().maxMemory() / 16);
    private int packed;
    private int size;

    Answers(ScratchTable table, long mostUrls) {
        long affordable = Math.min(Runtime.getRuntime().maxMemory() / 5 / Long.BYTES, 1 << 30) / SLOT;
        slots = new long[SLOT * (int) Math.min(affordable, mostUrls * 3 / 2 + 16)];
        others = new TextTable(table, "answer");
        ids = new TextTable(table, "ids");
    }

    int size() {
        return size;
    }

    void add(Fingerprint url, PageRecord line) {
        PageAudit audit = line.audit();
        boolean isPage = audit != null
                && line.location() == null
                && (line.isHtml()
                        || ContentKind.of(line.text(Field.CONTENT_TYPE)).isPage());
        // Scripts can make ids, and a page that forwards may pass the fragment on.
        boolean idsKnown = audit != null && isPage && !line.isTruncated() && !audit.shell() && !audit.forwards();
        int flags = TAKEN
                | (line.noindex() ? NOINDEX : 0)
                | ((audit != null || line.has(Field.LINKS)) && !line.isTruncated() ? LISTS_LINKS : 0)
                | (idsKnown ? IDS_KNOWN : 0)
                | (isPage ? IS_PAGE : 0)
                | (line.challenge() ? CHALLENGE : 0);
        int number = size++;
        if (audit != null && idsKnown && !audit.ids().isEmpty()) {
            ids.put(Integer.toString(number), audit.ids().toArray());
        }
        if (line.error() == null && line.location() == null && 4L * SLOT * (packed + 1) <= 3L * slots.length) {
            int at = slotOf(url);
            slots[at] = url.high();
            slots[at + 1] = url.low();
            slots[at + 2] = (long) number << 32 | (long) line.status() << 8 | flags;
            packed++;
        } else {
            others.put(
                    url.hex(),
                    number,
                    line.status(),
                    flags,
                    line.error() == null ? "" : line.outcome(),
                    Objects.requireNonNullElse(line.location(), ""),
                    audit == null || line.location() == null
                            ? ""
                            : audit.ids().stream().findAny().orElse(""));
        }
    }

    /** Returns null for a URL that has no line. */
    @Nullable
    Answer of(Fingerprint url) {
        long found = slots[slotOf(url) + 2];
        if (found != 0) {
            return new Answer((int) (found >>> 32), (int) found >>> 8, (int) found & 0xff, "", "", "");
        }
        List<String> row = packed == size ? null : others.get(url.hex());
        return row == null
                ? null
                : new Answer(
                        Integer.parseInt(row.get(0)),
                        Integer.parseInt(row.get(1)),
                        Integer.parseInt(row.get(2)),
                        row.get(3),
                        row.get(4),
                        row.get(5));
    }

    /** Returns false only if all of a page's ids are known, and none is this one. */
    boolean mayHaveId(Answer page, String id) {
        if ((page.flags() & IDS_KNOWN) == 0) {
            return true;
        }
        String key = Integer.toString(page.number());
        Set<String> known = recentIds.get(key);
        if (known == null) {
            known = new HashSet<>(Objects.requireNonNullElse(ids.get(key), List.of()));
            recentIds.put(key, known, 250 + 130L * known.size());
        }
        return known.contains(id);
    }

    /** Returns the start of a URL's slot, or of the free one where it belongs. */
    private int slotOf(Fingerprint url) {
        int at = SLOT * (int) Long.remainderUnsigned(url.low(), slots.length / SLOT);
        while (slots[at + 2] != 0 && (slots[at] != url.high() || slots[at + 1] != url.low())) {
            at = (at + SLOT) % slots.length;
        }
        return at;
    }
}
