package dev.bloomcrawl.output.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.CrawlReader;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.Crawl;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.model.Chunk;
import dev.bloomcrawl.model.ChunkChange;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkFeedTest extends CrawlTestBase {
    /** By target: its sections' names. A name decides a section's words. */
    private final Map<String, List<String>> pages = new ConcurrentHashMap<>();

    private final Map<String, Reply> overrides = new ConcurrentHashMap<>();
    private int names;

    @BeforeEach
    void serve() {
        site.answer("/", request -> Reply.links(new TreeSet<>(pages.keySet()).toArray(String[]::new)))
                .answer("*", request -> overrides.getOrDefault(request.target(), page(pages.get(request.target()))));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void theFeedMakesAnyEarlierExportEqualToAFreshOne(long seed) {
        Random random = new Random(seed);
        IntStream.range(0, 8).forEach(n -> addPage());
        crawl("output.markdown=true", "fetch.retries=0", "dedup.pages=" + (seed % 2 == 0 ? "skip" : "off"));
        List<Map.Entry<Long, Map<String, String>>> exports = new ArrayList<>(List.of(Map.entry(1L, export())));
        for (long pass = 2; pass <= 6; pass++) {
            overrides.values().removeIf(reply -> random.nextBoolean());
            IntStream.range(0, 4).forEach(step -> changeAPage(random));
            String keep = "scope.keep=" + (random.nextInt(4) == 0 ? "'[0-4]$'" : "[]");
            if (random.nextInt(3) == 0) {
                recrawl(RecrawlFilter.all(), keep, "limits.max_pages=" + (1 + random.nextInt(6)));
                exports.add(Map.entry(pass, export()));
                resume("limits.max_pages=");
            } else {
                recrawl(RecrawlFilter.all(), keep);
            }
            Map<String, String> fresh = export();
            for (Map.Entry<Long, Map<String, String>> earlier : exports) {
                Map<String, String> index = new HashMap<>(earlier.getValue());
                feed(earlier.getKey()).forEach(step -> index.compute(step.id(), (id, old) -> textOf(step.chunk())));
                assertThat(index)
                        .as("from pass %d to %d", earlier.getKey(), pass)
                        .isEqualTo(fresh);
            }
            exports.add(Map.entry(pass, fresh));
        }
    }

    @Test
    void anEditCostsOneUpsertAndOneDeleteAndAQuietPassNothing() {
        pages.put("/a", List.of("one", "two", "shared"));
        pages.put("/b", List.of("three", "shared"));
        crawl("output.markdown=true");
        assertThat(export().values())
                .filteredOn(text -> text.contains("## shared"))
                .hasSize(2);

        pages.put("/a", List.of("one", "inserted", "edited", "shared"));
        recrawl(RecrawlFilter.all());
        assertThat(feed(1))
                .map(step -> step.chunk() == null ? "delete" : step.chunk().url())
                .containsExactly("http://a.test/a#inserted", "http://a.test/a#edited", "delete");

        recrawl(RecrawlFilter.all());
        assertThat(feed(2)).isEmpty();
        assertThat(feed(3)).isEmpty();
    }

    @Test
    void aNarrowerScopeDeletesAndAWiderOneBringsBack() {
        pages.put("/a", List.of("one"));
        pages.put("/b", List.of("two"));
        crawl("output.markdown=true", "scope.keep=['/[ab]$']");
        recrawl(RecrawlFilter.all(), "scope.keep=[/a$]");
        assertThat(feed(1)).singleElement().matches(step -> step.chunk() == null);

        recrawl(RecrawlFilter.all(), "scope.keep=['/[ab]$']");
        assertThat(feed(2)).map(step -> step.chunk().url()).containsExactly("http://a.test/b#two");
    }

    @Test
    void aBlankAnswerOrAChangeOfOutputsDeletesNothing() {
        List<Reply> blanks = List.of(
                Reply.html(""),
                Reply.status(204),
                Reply.bytes("application/json", "{}".getBytes(UTF_8)),
                Reply.text("No database"));
        List<String> targets = blanks.stream().map(blank -> addPage()).toList();
        crawl("output.markdown=true");
        IntStream.range(0, blanks.size()).forEach(i -> overrides.put(targets.get(i), blanks.get(i)));
        for (int night = 0; night < 2; night++) {
            recrawl(RecrawlFilter.all());
            assertThat(feed(1)).isEmpty();
            assertThat(status.totals().get(Count.STALE)).isEqualTo(blanks.size());
        }

        recrawl(RecrawlFilter.all(), "output.markdown=false");
        assertThatThrownBy(() -> feed(1)).hasMessageContaining("--markdown");
    }

    @Test
    void anIdNeverChanges() {
        site.on("/p", Reply.html("<main><h1>Ropes</h1><p>An eye splice makes a lasting loop.</main>"));
        crawl("output.markdown=true", "http://a.test/p");

        assertThat(export().keySet())
                .containsExactly(Fingerprint.of("http://a.test/p\n1\n# Ropes\n\nAn eye splice makes a lasting loop.")
                        .hex());
    }

    @Test
    void halfAPassAndAPassToComeAreRefused() {
        addPage();
        crawl("output.markdown=true");
        assertThatThrownBy(() -> feed(2)).hasMessageContaining("there is no pass 2");

        nextPass = RecrawlFilter.all();
        Crawl stopped = open();
        stopped.stop();
        run(stopped);
        assertThatThrownBy(() -> feed(1)).hasMessageContaining("resume the crawl first");
    }

    private void changeAPage(Random random) {
        List<String> targets = List.copyOf(new TreeSet<>(pages.keySet()));
        String target = targets.get(random.nextInt(targets.size()));
        List<String> sections = new ArrayList<>(pages.get(target));
        switch (random.nextInt(7)) {
            case 0 -> sections.add(random.nextInt(sections.size()), "s" + ++names);
            case 1 -> sections.set(random.nextInt(sections.size()), "s" + random.nextInt(names));
            case 2 -> Collections.shuffle(sections, random);
            case 3 -> sections = pages.get(targets.get(random.nextInt(targets.size())));
            case 4 ->
                overrides.put(target, Reply.status(List.of(404, 410, 403, 500).get(random.nextInt(4))));
            case 5 -> overrides.put(target, Reply.status(301).with("Location", addPage()));
            default -> addPage();
        }
        pages.put(target, sections);
    }

    private String addPage() {
        String target = "/p" + pages.size();
        pages.put(target, List.of("s" + ++names, "s" + ++names, "shared"));
        return target;
    }

    private static Reply page(List<String> sections) {
        return sections == null
                ? Reply.status(404)
                : Reply.html("<title>" + sections.get(0) + "</title><main>"
                        + sections.stream()
                                .map(name -> "<h2 id=%s>%s</h2><p>%s".formatted(name, name, Prose.of(name, 60)))
                                .collect(joining()));
    }

    private Map<String, String> export() {
        try (CrawlReader reader = CrawlReader.open(dir)) {
            return reader.chunks().collect(Collectors.toMap(Chunk::id, ChunkFeedTest::textOf));
        }
    }

    private List<ChunkChange> feed(long since) {
        try (CrawlReader reader = CrawlReader.open(dir)) {
            return reader.chunksSince(since).toList();
        }
    }

    private static String textOf(Chunk chunk) {
        return chunk == null ? null : chunk.url() + chunk.title() + chunk.headings() + chunk.markdown();
    }
}
