package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.core.store.CrawlMetadata;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.pipeline.Visit;
import java.util.Objects;

/**
 * Remembers the pages that sampling left to the server's HTML, in case a later sample shows that their family gains. Each is
 * stored as its family, its depth and its URL.
 */
public record UnrenderedPages(Shard shard) {
    /** Stands in the place of the family for a sample that gained nothing. */
    private static final String SAMPLE = "sample";

    /** The same for a page that has been queued for a revisit. */
    private static final String REVISITED = "revisited";

    void skipped(Visit visit, String family) {
        visit.addGap(Gap.NOT_SAMPLED);
        put(visit, family + " " + visit.entry.depth() + " " + visit.entry.url());
    }

    void gainedNothing(Visit visit) {
        put(visit, SAMPLE);
    }

    void rendered(Visit visit) {
        if (visit.before != null) {
            put(visit, "");
        }
    }

    /** Returns whether a later pass needs a page's HTML even if that is unchanged, to render it. */
    boolean needsBody(Fingerprint page) {
        String family = noteOf(page).split(" ", 2)[0];
        return family.equals(SAMPLE) || family.equals(REVISITED) || (!family.isEmpty() && isRendered(family));
    }

    boolean isRevisited(Fingerprint page) {
        return noteOf(page).equals(REVISITED);
    }

    /**
     * Queues a revisit of each whose family is rendered by now, and returns whether it looked for any. Call it when the shard is
     * idle, as only then are all of them in the store.
     */
    public boolean revisit(Runnable commitIfDue) {
        String due = Objects.requireNonNullElse(shard.log.metadata(CrawlMetadata.RENDER_REVISITS_DUE), "");
        if (due.isEmpty()) {
            return false;
        }
        shard.store.forEachMetadata(Topic.UNRENDERED, (page, note) -> {
            String[] parts = note.split(" ", 3);
            if (parts.length == 3 && isRendered(parts[0])) {
                QueuedUrl again = QueuedUrl.of(
                        WebUrl.restore(parts[2]), QueuedUrl.Kind.REVISIT, Integer.parseInt(parts[1]), null);
                shard.log.append(commit -> {
                    shard.enqueue(commit, again.withHint(QueuedUrl.Hint.WANTED));
                    commit.put(Topic.UNRENDERED.of(page), REVISITED);
                });
                commitIfDue.run();
            }
        });
        // The workers have gone on meanwhile, and another sample may have gained.
        shard.log.append(commit -> {
            if (due.equals(shard.log.metadata(CrawlMetadata.RENDER_REVISITS_DUE))) {
                commit.put(CrawlMetadata.RENDER_REVISITS_DUE, "");
            }
        });
        return true;
    }

    private boolean isRendered(String family) {
        return PageFamily.isRendered(shard.log.metadata(Topic.RENDER_FAMILY.of(family)));
    }

    private String noteOf(Fingerprint page) {
        return Objects.requireNonNullElse(shard.log.metadata(Topic.UNRENDERED.of(page.hex())), "");
    }

    private static void put(Visit visit, String note) {
        if (visit.entry.kind().hasLine()) {
            visit.onCommit(commit -> commit.put(Topic.UNRENDERED.of(visit.fingerprint.hex()), note));
        }
    }
}
