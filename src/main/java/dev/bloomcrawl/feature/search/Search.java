package dev.bloomcrawl.feature.search;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.base.system.Resources;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.MultiReader;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.similarities.BM25Similarity;

/** Searches one or more crawls as if they were one. Each query sees their latest commits. For one thread at a time. */
public final class Search implements AutoCloseable {
    public static final int MOST_HITS = 1000;

    /** So that one long page does not fill the list. */
    private static final int SECTIONS_PER_PAGE = 3;

    /** Sections are cut to a size, so their length counts for less than BM25's default has it. */
    private static final BM25Similarity RANKING = new BM25Similarity(1.2f, 0.5f);

    /** The hits, the best first, and a sentence on each thing that the search could not see. */
    public record Result(List<Hit> hits, List<String> gaps) {}

    private final Resources resources = new Resources();
    private final List<SearchIndex> indexes = new ArrayList<>();
    private final LongConsumer progress;

    /** While an index is made or updated, {@code progress} hears the number of pages so far. */
    public Search(List<CrawlDirectory> crawls, LongConsumer progress) throws IOException {
        this.progress = progress;
        for (CrawlDirectory crawl : crawls) {
            indexes.add(resources.own(new SearchIndex(crawl)));
        }
    }

    /** Returns the best sections, up to a number. */
    public Result find(String words, int limit) throws IOException {
        Query query = PlainQuery.of(words);
        try {
            return find(query, limit);
        } catch (CorruptIndexException | EOFException | IndexOutOfBoundsException damage) {
            for (SearchIndex index : indexes) {
                index.discard();
            }
            return find(query, limit);
        }
    }

    @Override
    public void close() {
        resources.close();
    }

    private Result find(Query query, int limit) throws IOException {
        try (Resources open = new Resources()) {
            List<DirectoryReader> readers = new ArrayList<>();
            List<String> gaps = new ArrayList<>();
            for (SearchIndex index : indexes) {
                DirectoryReader reader = open.own(index.open(progress));
                readers.add(reader);
                addGaps(
                        index.crawl,
                        requireNonNull(IndexStamp.of(reader.getIndexCommit().getUserData())),
                        gaps);
            }
            IndexSearcher searcher =
                    new IndexSearcher(open.own(new MultiReader(readers.toArray(IndexReader[]::new), false)));
            searcher.setSimilarity(RANKING);
            List<Hit> hits = new ArrayList<>();
            for (Section section : best(searcher, query, Math.min(limit, MOST_HITS))) {
                hits.add(Hit.of(section, query));
            }
            return new Result(List.copyOf(hits), gaps);
        }
    }

    /** A long section is several chunks with one URL, and only the best of those counts. */
    private static List<Section> best(IndexSearcher searcher, Query query, int limit) throws IOException {
        Map<String, Section> best = new LinkedHashMap<>();
        Map<String, Integer> byPage = new HashMap<>();
        StoredFields stored = searcher.storedFields();
        ScoreDoc[] batch = searcher.search(query, 4 * limit).scoreDocs;
        while (batch.length > 0 && best.size() < limit) {
            for (int i = 0; i < batch.length && best.size() < limit; i++) {
                Section section = Section.of(stored.document(batch[i].doc));
                if (!best.containsKey(section.url())
                        && byPage.merge(section.page(), 1, Integer::sum) <= SECTIONS_PER_PAGE) {
                    best.put(section.url(), section);
                }
            }
            batch = best.size() < limit
                    ? searcher.searchAfter(batch[batch.length - 1], query, 2 * batch.length).scoreDocs
                    : batch;
        }
        return List.copyOf(best.values());
    }

    private static void addGaps(CrawlDirectory crawl, IndexStamp stamp, List<String> gaps) {
        if (stamp.queued() > 0) {
            gaps.add(crawl.root() + " is not complete: " + Figures.count(stamp.pages(), "page") + " searched, and "
                    + Figures.count(stamp.queued(), "URL") + " still queued; if the crawl is not running, resume it");
        }
        if (stamp.withoutText() > 0) {
            gaps.add(crawl.root() + " has " + Figures.count(stamp.withoutText(), "page")
                    + " without text to search; to get it, run recrawl with --markdown");
        }
    }
}
