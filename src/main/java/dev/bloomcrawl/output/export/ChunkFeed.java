package dev.bloomcrawl.output.export;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.model.ChunkChange;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.inspect.PassEnds;
import dev.bloomcrawl.output.site.CurrentSite;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * The upserts and deletes that turn an export of chunks, made at the end of an earlier pass, into today's.
 *
 * <p>A pass that was resumed after a limit has several ends, and the reader may have exported at any of them. So a chunk is left
 * out only if every end had it, and is deleted if any did.
 */
public record ChunkFeed(ChunksExport export, long since) implements TextExport {
    private record Step(String id, @Nullable PageChunk chunk) implements ChunkChange {}

    @Override
    public List<String> remarks(Source source) {
        return export.remarks(source);
    }

    @Override
    public void check(Source source) throws IOException {
        CrawlRecords records = source.records();
        if (since < 1 || since > records.policy.pass) {
            throw new ConfigException("there is no pass " + since + "; this crawl's latest is " + records.policy.pass);
        }
        if (!records.isPassOver()) {
            // An index that took in half a pass would fit no later feed.
            throw new ConfigException("the feed needs the end of pass " + records.policy.pass + "; "
                    + (records.status().running() ? "wait for the crawl to end" : "resume the crawl first"));
        }
        export.check(source);
        if (!records.settings().output().markdown()) {
            // Every page that was fetched since would be deleted.
            throw new ConfigException(
                    "output.markdown has been turned off in this crawl; for a feed, run recrawl with --markdown first");
        }
    }

    @Override
    public String write(Source source, Writer out) throws IOException {
        long[] upserts = {0};
        long[] deletes = {0};
        try (Stream<Step> steps = steps(source)) {
            steps.forEach(step -> {
                Map<String, Object> line = new LinkedHashMap<>();
                line.put("op", step.chunk() == null ? "delete" : "upsert");
                line.putAll(
                        step.chunk() == null
                                ? Map.of("id", step.id())
                                : step.chunk().fields());
                Uncheck.accept(out::write, Json.text(line) + "\n");
                (step.chunk() == null ? deletes : upserts)[0]++;
            });
        }
        return Figures.count(upserts[0], "upsert") + " and " + Figures.count(deletes[0], "delete") + " since pass "
                + since;
    }

    /** The caller closes the stream. */
    public Stream<ChunkChange> changes(Source source) throws IOException {
        return steps(source).map(step -> step);
    }

    /** The upserts come first, so that a page which has moved is never absent from the index. */
    @SuppressWarnings("StreamResourceLeak") // It is closed with the stream that is returned.
    private Stream<Step> steps(Source source) throws IOException {
        ScratchTable table = new ScratchTable(source.scratch().resolve("feed"));
        try {
            TextTable endsWith = new TextTable(table, "then");
            TextTable settled = new TextTable(table, "now");
            Path earlierIds = source.scratch().resolve("ids");
            List<CrawlRecords> ends = PassEnds.of(source.records(), since);
            try (Writer ids = Files.newBufferedWriter(earlierIds)) {
                for (CrawlRecords end : ends) {
                    forEachChunk(source, end, chunk -> {
                        endsWith.increment(chunk.digest());
                        Uncheck.accept(ids::write, chunk.id() + "\n");
                    });
                }
            }
            Stream<Step> upserts = export.chunks(source)
                    .filter(chunk -> {
                        settled.increment(chunk.id());
                        return endsWith.count(chunk.digest()) < ends.size();
                    })
                    .map(chunk -> new Step(chunk.id(), chunk));
            Stream<Step> deletes = Files.lines(earlierIds)
                    .filter(id -> settled.increment(id) == 1)
                    .map(id -> new Step(id, null));
            return Stream.concat(upserts, deletes).onClose(table::close);
        } catch (IOException | RuntimeException e) {
            table.close();
            throw e;
        }
    }

    private void forEachChunk(Source now, CrawlRecords then, Consumer<PageChunk> visitor) throws IOException {
        Path scratch = Files.createTempDirectory(now.scratch(), "then");
        try (CurrentSite site = new CurrentSite(then, scratch);
                Stream<PageChunk> chunks =
                        export.chunks(new Source(site, scratch, null, now.match(), new Omissions()))) {
            chunks.forEach(visitor);
        }
    }
}
