package dev.bloomcrawl.output.export;

import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.output.files.WarcFiles;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;

/** A crawl's WARC files as of its latest commit, open for reading. */
final class Warcs implements Closeable {
    final List<WarcFiles.Committed> files = new ArrayList<>();

    private Warcs() {}

    static boolean areIn(CrawlRecords records) {
        return records.status().totals().get(Count.WARC_NUMBER) > 0;
    }

    static Warcs of(CrawlRecords records) throws IOException {
        Warcs warcs = new Warcs();
        Totals totals = records.status().totals();
        try {
            WarcFiles.openCommitted(
                    records.directory.warc(),
                    totals.get(Count.WARC_NUMBER),
                    totals.get(Count.WARC_LENGTH),
                    warcs.files::add);
        } catch (IOException e) {
            warcs.close();
            throw e;
        }
        return warcs;
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(files.stream().map(WarcFiles.Committed::channel).toArray(Closeable[]::new));
    }
}
