package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Quantities;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.feature.search.Search;
import dev.bloomcrawl.model.SearchHit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "search",
        description = {
            "Find the sections of a crawl that match some words best.",
            "The crawl needs --markdown.",
            "The first search makes an index in the crawl's directory. It exits 1 if nothing matches."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  bloomcrawl search data how to splice a rope", "  bloomcrawl search data '\"eye splice\"' --json"})
final class SearchCommand extends OnCrawl {
    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "WORD",
            description = "Plain words, with double quotes around a phrase.")
    List<String> words = new ArrayList<>();

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "The most sections to show (default: 10).")
    String limit = "10";

    @Option(names = "--json", description = "Print one JSON object for each section.")
    boolean json;

    SearchCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        int most = parse("-n", limit, text -> (int) Quantities.count(text, 1, Search.MOST_HITS));
        AtomicLong pages = new AtomicLong();
        Search.Result result;
        try (Search search = new Search(List.of(directory()), done -> {
                    if (pages.getAndSet(done) == 0) {
                        terminal.line("Indexing " + root + "; later searches reuse the index");
                    }
                });
                Ticker ignored = new Ticker(
                        terminal, terminal.isLive(), () -> "Indexing: " + Figures.count(pages.get(), "page"))) {
            result = search.find(String.join(" ", words), most);
        }
        StandardOutput.printAll(result.hits().stream()
                .flatMap(hit -> json ? Stream.of(asJson(hit)) : hit.lines().stream())
                .toList());
        result.gaps().forEach(terminal::warning);
        if (result.hits().isEmpty()) {
            terminal.line("Nothing matches. To see what the crawl lacks: " + Shell.command("status", root));
        }
        return result.hits().isEmpty() ? Main.FAILED : 0;
    }

    private static String asJson(SearchHit hit) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("url", hit.url());
        fields.put("title", hit.title());
        fields.put("headings", hit.headings());
        fields.put("snippet", hit.snippet());
        return Json.text(fields);
    }
}
