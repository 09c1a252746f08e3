package dev.bloomcrawl.job.mcp;

import dev.bloomcrawl.base.system.Resources;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.core.crawldir.WriterLock;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** One crawl as of its latest commit. It is read anew whenever its lines or its settings have changed. For one thread. */
final class FreshSite implements AutoCloseable {
    final CrawlDirectory directory;
    private final Resources resources = new Resources();
    private @Nullable CurrentSite site;
    private @Nullable FileTime settingsSaved;

    FreshSite(CrawlDirectory directory) {
        this.directory = directory;
    }

    CurrentSite get() throws IOException {
        FileTime saved = Files.getLastModifiedTime(directory.settings());
        if (site == null || !saved.equals(settingsSaved) || hasGrown(site.records)) {
            close();
            settingsSaved = saved;
            CrawlRecords records = resources.own(CrawlRecords.open(directory, System.getenv()));
            site = resources.own(new CurrentSite(records, resources.own(new ScratchFolder()).folder));
        }
        return site;
    }

    @Override
    public void close() {
        site = null;
        resources.close();
    }

    /** The end of a run changes the status without a new line. */
    private boolean hasGrown(CrawlRecords records) throws IOException {
        return Files.size(directory.pages()) != records.length()
                || records.status().running() != WriterLock.isTaken(directory);
    }
}
