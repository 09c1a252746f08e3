package dev.bloomcrawl.job.engine;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.Uncheck;

/** Brings {@code markdown/} in line with the site as it stands. Doing it again changes nothing, so a crash cannot hurt. */
final class MarkdownFolder {
    private MarkdownFolder() {}

    /** Deletes the files of pages that have gone, have moved or have become copies. Other files are left alone. */
    static void prune(CrawlRecords records, Disk disk) throws IOException {
        Path folder = records.directory.markdown();
        if (records.policy.pass == 1 || !Files.isDirectory(folder)) {
            return;
        }
        Path scratch = Files.createTempDirectory(records.directory.scratch(), "site");
        try (CurrentSite site = new CurrentSite(records, scratch)) {
            site.forEachObsoleteMarkdownFile(name -> Uncheck.run(() -> {
                Path file = records.directory.root().resolve(name);
                if (file.normalize().startsWith(folder.normalize()) && Files.exists(file)) {
                    disk.delete(file);
                    disk.syncDirectory(requireNonNull(file.getParent()));
                }
            }));
        } finally {
            PathUtils.deleteDirectory(scratch);
        }
    }
}
