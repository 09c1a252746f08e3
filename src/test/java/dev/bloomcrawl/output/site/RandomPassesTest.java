package dev.bloomcrawl.output.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.output.export.ChunksExport;
import dev.bloomcrawl.output.export.CsvExport;
import dev.bloomcrawl.output.export.Export;
import dev.bloomcrawl.output.export.JsonLinesExport;
import dev.bloomcrawl.output.export.LlmsExport;
import dev.bloomcrawl.output.export.MirrorExport;
import dev.bloomcrawl.output.export.SitemapExport;
import dev.bloomcrawl.output.export.TextExport;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Over random passes, every export holds the words of each live page once, and those of no page that is gone. */
class RandomPassesTest extends CrawlTestBase {
    private static final int PAGES = 10;
    private static final Pattern TOKEN = Pattern.compile("token-[a-z]+-end");
    private static final Pattern PAGE_URL = Pattern.compile("http://a\\.test(/p\\d+)");

    /** By target: the name of the words that it serves when it works. */
    private final Map<String, String> served = new ConcurrentHashMap<>();

    private final Map<String, Reply> redirects = new ConcurrentHashMap<>();
    private final Map<String, Reply> failures = new ConcurrentHashMap<>();

    /** By target: its last good words, which only proof takes away. */
    private final Map<String, String> live = new HashMap<>();

    private final List<String> targets = new CopyOnWriteArrayList<>();

    private int names;

    @ParameterizedTest
    @MethodSource("seeds")
    void exportsHoldEachLivePagesWordsOnce(long seed) throws IOException {
        Random random = new Random(seed);
        site.answer("/", request -> Reply.links(targets.toArray(String[]::new))).answer("*", this::reply);
        while (targets.size() < PAGES) {
            addPage(random.nextInt(3) == 0 && !served.isEmpty() ? anyWords(random) : newWords());
        }
        crawl(
                "dedup.pages=" + (seed % 3 == 0 ? "mark" : "skip"),
                "output.markdown=true",
                "fetch.retries=0",
                seed % 2 == 0 ? "output.warc=true" : "output.files=true");
        check();
        for (int pass = 2; pass <= 6; pass++) {
            failures.clear();
            IntStream.range(0, 5).forEach(step -> changeAPage(random));
            if (random.nextInt(3) == 0) {
                recrawl(RecrawlFilter.all(), "limits.max_pages=" + (1 + random.nextInt(PAGES)));
                resume("limits.max_pages=");
            } else {
                recrawl(RecrawlFilter.all());
            }
            check();
        }
    }

    /** Four by default; -Dseeds=N tries more. */
    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 4));
    }

    private void changeAPage(Random random) {
        String target = targets.get(random.nextInt(targets.size()));
        if (redirects.containsKey(target)) {
            return;
        }
        switch (random.nextInt(6)) {
            case 0 -> failures.put(target, Reply.html(List.of(500, 403, 401).get(random.nextInt(3)), "<p>Sorry"));
            case 1 -> served.remove(target);
            case 2 -> served.put(target, newWords());
            case 3, 4 -> served.put(target, anyWords(random));
            default -> {
                String words = served.remove(target);
                if (words != null) {
                    redirects.put(target, Reply.status(301).with("Location", addPage(words)));
                }
            }
        }
    }

    private Reply reply(Site.Request request) {
        String target = request.target();
        String words = served.get(target);
        if (failures.containsKey(target) || words == null) {
            return failures.getOrDefault(target, redirects.getOrDefault(target, Reply.status(404)));
        }
        String tag = '"' + words + '"';
        return request.header("If-None-Match").equals(tag)
                ? Reply.status(304)
                : Reply.html("<title>About " + words + "</title><main><p>token-" + words + "-end "
                                + Prose.of(words, 80))
                        .with("ETag", tag);
    }

    private void check() throws IOException {
        targets.stream()
                .filter(target -> !failures.containsKey(target))
                .forEach(target -> live.compute(target, (same, old) -> served.get(target)));
        List<String> wanted = live.values().stream()
                .distinct()
                .map(words -> "token-" + words + "-end")
                .toList();
        Map<String, List<String>> found = new LinkedHashMap<>();
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(dir), variables);
                CurrentSite current = new CurrentSite(records, scratch())) {
            found.put("chunks", tokensIn(text(new ChunksExport(2000), current)));
            found.put("llms --full", tokensIn(text(new LlmsExport(true), current)));
            found.put("llms", tokensOfListed(text(new LlmsExport(false), current)));
            found.put("sitemap", tokensOfListed(text(new SitemapExport(), current)));
            // These give every URL that has words, so a marked copy repeats them.
            found.put("jsonl", distinct(tokensIn(text(new JsonLinesExport(), current))));
            found.put("csv", distinct(tokensIn(text(new CsvExport(), current))));
            MirrorExport.write(new Export.Source(current, scratch(), temp.resolve("mirror")));
            found.put("mirror", distinct(tokensInFolder(temp.resolve("mirror"))));
            found.put("markdown/", distinct(tokensInFolder(dir.resolve("markdown"))));
        }
        found.forEach((export, tokens) ->
                assertThat(tokens).as("%s after:%n%s", export, story()).containsExactlyInAnyOrderElementsOf(wanted));
    }

    private String text(TextExport export, CurrentSite current) throws IOException {
        StringWriter out = new StringWriter();
        export.write(new Export.Source(current, scratch(), null), out);
        return out.toString();
    }

    private List<String> tokensOfListed(String list) {
        return PAGE_URL.matcher(list)
                .results()
                .map(url -> "token-" + live.get(url.group(1)) + "-end")
                .toList();
    }

    private static List<String> tokensInFolder(Path folder) throws IOException {
        List<String> tokens = new ArrayList<>();
        for (File file : FileUtils.listFiles(folder.toFile(), null, true)) {
            tokens.addAll(tokensIn(Files.readString(file.toPath(), UTF_8)));
        }
        return tokens;
    }

    private static List<String> tokensIn(String text) {
        return TOKEN.matcher(text).results().map(MatchResult::group).toList();
    }

    private static List<String> distinct(List<String> tokens) {
        return tokens.stream().distinct().toList();
    }

    private String addPage(String words) {
        String target = "/p" + targets.size();
        targets.add(target);
        served.put(target, words);
        return target;
    }

    private String newWords() {
        return nameOf(++names);
    }

    /** Returns words that some page has, or has had. */
    private String anyWords(Random random) {
        return nameOf(1 + random.nextInt(names));
    }

    private static String nameOf(int number) {
        return "" + (char) ('a' + number / 26) + (char) ('a' + number % 26);
    }

    private Path scratch() throws IOException {
        return Files.createTempDirectory(temp, "scratch");
    }

    private String story() {
        return Pages.in(dir).lines().stream()
                .map(line -> Stream.of("pass", "url", "status", "title", "duplicate_of", "location")
                        .map(name -> line.path(name).asString(""))
                        .collect(Collectors.joining(" ")))
                .collect(Collectors.joining("\n"));
    }
}
