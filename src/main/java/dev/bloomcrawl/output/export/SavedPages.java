package dev.bloomcrawl.output.export;

import dev.bloomcrawl.base.system.Resources;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import dev.bloomcrawl.pipeline.SavedPageFetcher;
import dev.bloomcrawl.pipeline.SavedPageFetcher.Body;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Opens the saved body of any page of a crawl, from its files or its WARC, as they were when this was made. Thread-safe. */
public final class SavedPages implements SavedPageFetcher.Source, AutoCloseable {
    public final CurrentSite site;

    private final Resources resources = new Resources();
    private final SavedBodies bodies;
    private final Path scratch;

    /** The readers of a WARC share its position. */
    private final ReentrantLock warcs = new ReentrantLock();

    /** Takes a folder for its tables. */
    public SavedPages(CrawlRecords records, Path scratch) throws IOException {
        this.scratch = Files.createDirectories(scratch);
        boolean opened = false;
        try {
            site = resources.own(new CurrentSite(records, scratch.resolve("site")));
            bodies = new SavedBodies(
                    new Export.Source(site, scratch, null),
                    resources.own(Warcs.of(records)),
                    resources.own(new ScratchTable(scratch.resolve("bodies"))));
            opened = true;
        } finally {
            if (!opened) {
                resources.close();
            }
        }
    }

    /** Refuses a crawl that has saved no body. */
    public static void require(CrawlDirectory directory, Totals totals, String command) {
        if (totals.get(Totals.Count.WARC_NUMBER) == 0
                && !Files.isDirectory(directory.root().resolve("files"))) {
            throw new ConfigException(command + " reads the saved pages, and " + directory.root()
                    + " has none; first run recrawl with --set output.files=true, or with --warc");
        }
    }

    @Override
    public boolean has(PageRecord line) {
        return find(line) != null;
    }

    @Override
    public @Nullable Body open(PageRecord line) throws IOException {
        SavedBodies.Saved saved = find(line);
        if (saved == null) {
            return null;
        }
        if (!saved.file().isEmpty()) {
            return new Body(saved.type(), bodies.open(saved));
        }
        Path copy = Files.createTempFile(scratch, "body", null);
        warcs.lock();
        try (InputStream bytes = bodies.open(saved)) {
            Files.copy(bytes, copy, StandardCopyOption.REPLACE_EXISTING);
        } finally {
            warcs.unlock();
        }
        return new Body(saved.type(), Files.newInputStream(copy, StandardOpenOption.DELETE_ON_CLOSE));
    }

    /** A copy whose own body was left out has that of its original. */
    private SavedBodies.@Nullable Saved find(PageRecord line) {
        SavedBodies.Saved own = line.status() / 100 == 2 ? bodies.find(line.url()) : null;
        return own != null || line.duplicateOf() == null ? own : bodies.find(line.duplicateOf());
    }

    @Override
    public void close() {
        resources.close();
    }
}
