package dev.bloomcrawl.feature.search;

import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.output.export.PageChunk;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import dev.bloomcrawl.output.site.SiteEntry;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.Directory;

/** Makes an index hold the site as it stands. Only the pages that differ from what it holds are written. For one update. */
final class Indexer {
    /** Each section has its page's fingerprint in this field, and a hash of that page's content in the next. */
    private static final String PAGE = "page";

    private static final String CONTENT = "content";
    private static final int SECTION_SIZE = 2000;
    private static final int BUFFER_MB = 32;
    /** A first update that is stopped keeps what it had committed. */
    private static final int PAGES_PER_COMMIT = 100_000;

    private final CrawlRecords records;
    private final IndexWriter writer;
    private final IndexSearcher before;
    private final LongConsumer progress;
    private long pages;
    private long written;
    private long withoutText;

    private Indexer(CrawlRecords records, IndexWriter writer, IndexSearcher before, LongConsumer progress) {
        this.records = records;
        this.writer = writer;
        this.before = before;
        this.progress = progress;
        before.setQueryCache(null);
    }

    /** Updates the index, and tells {@code progress} the number of pages so far. */
    static void update(Directory index, CrawlRecords records, IndexStamp stamp, LongConsumer progress)
            throws IOException {
        Instant start = Instant.now();
        IndexWriterConfig config = new IndexWriterConfig(SearchField.ANALYZER)
                .setRAMBufferSizeMB(BUFFER_MB)
                .setCommitOnClose(false);
        try (ScratchFolder scratch = new ScratchFolder();
                CurrentSite site = new CurrentSite(records, scratch.folder);
                IndexWriter writer = new IndexWriter(index, config);
                DirectoryReader before = DirectoryReader.open(writer)) {
            writer.setLiveCommitData(IndexStamp.UNFINISHED.save());
            Indexer indexer = new Indexer(records, writer, new IndexSearcher(before), progress);
            site.forEach(page -> Uncheck.accept(indexer::take, page));
            Instant end = Instant.now();
            writer.setLiveCommitData(
                    stamp.after(indexer.pages, indexer.withoutText, end.plus(Duration.between(start, end)))
                            .save());
            writer.commit();
        }
    }

    private void take(SiteEntry page) throws IOException {
        PageRecord record = page.record();
        Term url = new Term(PAGE, records.fingerprint(page.url()).hex());
        boolean isWanted = page.omissions().fromContent() == null;
        withoutText += isWanted && !record.hasText() ? 1 : 0;
        if (!isWanted || !record.hasText()) {
            if (holds(url)) {
                writer.deleteDocuments(url);
            }
            return;
        }
        Term content = new Term(
                CONTENT,
                Fingerprint.of(String.join(
                                "\n",
                                page.address(),
                                record.title(),
                                record.text(Field.ANCHORS),
                                record.markdown(),
                                record.text()))
                        .hex());
        if (!holds(content)) {
            List<Document> sections = PageChunk.of(page, SECTION_SIZE).stream()
                    .map(chunk -> Section.of(page.address(), chunk).toDocument())
                    .toList();
            for (Document section : sections) {
                Stream.of(url, content)
                        .forEach(key -> section.add(new StringField(key.field(), key.text(), StringField.Store.NO)));
            }
            writer.updateDocuments(url, sections);
            if (++written % PAGES_PER_COMMIT == 0) {
                writer.commit();
            }
        }
        progress.accept(++pages);
    }

    private boolean holds(Term key) throws IOException {
        return before.count(new TermQuery(key)) > 0;
    }
}
