package dev.bloomcrawl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Quantities;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.url.BoundedRegex;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.export.Changes;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "changes", description = "List what the last recrawl found new, changed or gone.")
final class ChangesCommand extends OnCrawl {
    @Option(names = "--pass", paramLabel = "N", description = "Those of an earlier pass. The first recrawl is pass 2.")
    @Nullable
    String pass;

    @Option(names = "--match", paramLabel = "REGEX", description = "Only the URLs in which this is found.")
    String match = "";

    @Option(
            names = "--ignore",
            paramLabel = "REGEX",
            description = "Not the URLs in which this is found; may be repeated.")
    List<String> ignore = new ArrayList<>();

    @Option(names = "--volatile", description = "Also those that differ only in what differs on every request.")
    boolean withVolatile;

    @Option(names = "--diff", description = "With a unified diff of each page's Markdown, text or fields.")
    boolean diff;

    @Option(names = "--json", description = "Print one JSON object for each URL.")
    boolean json;

    @Option(names = "--fail-on-change", description = "Exit with status 1 if there is any.")
    boolean failOnChange;

    ChangesCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        Predicate<String> isWanted = wantedUrls();
        try (CrawlRecords records = CrawlRecords.open(directory(), System.getenv());
                ScratchFolder scratch = new ScratchFolder()) {
            Totals totals = records.status().totals();
            long last = totals.get(Count.RECRAWLS) + 1;
            long chosen = pass == null ? last : parse("--pass", pass, text -> Quantities.count(text, 1, last));
            Writer out = new BufferedWriter(new OutputStreamWriter(new StandardOutput().asStream(), UTF_8));
            Predicate<PageRecord> isListed =
                    line -> (line.isChangeOf(chosen) || (line.pass() == chosen && line.isVolatile()))
                            && isWanted.test(line.url());
            Changes.Counts counts = new Changes(isListed, withVolatile, diff, json).write(records, scratch.folder, out);
            out.flush();
            terminal.line(
                    chosen == 1
                            ? "The first pass has nothing to compare with; for another, run "
                                    + Shell.command("recrawl", root)
                            : Figures.count(counts.changes(), "change") + " in pass " + chosen);
            if (counts.volatileUrls() > 0 && !withVolatile) {
                terminal.line("  and " + Figures.count(counts.volatileUrls(), "URL")
                        + " with only what differs on every request; --volatile lists them");
            }
            if (diff && !records.settings().output().keepsContent()) {
                terminal.warning(
                        "this crawl keeps no text to compare; recrawl with --set output.text=true, and the pass after that will have diffs");
            }
            if (chosen == last && totals.queued() > 0) {
                terminal.warning("the pass is not complete, with " + Figures.count(totals.queued(), "URL")
                        + " still queued; carry on with " + Shell.command("resume", root));
            }
            return failOnChange && counts.changes() > 0 ? Main.FAILED : 0;
        } catch (BoundedRegex.TooCostly e) {
            throw new ConfigException("--match or --ignore: " + e.getMessage());
        }
    }

    private Predicate<String> wantedUrls() {
        Pattern wanted = pattern("--match", match);
        List<Pattern> unwanted =
                ignore.stream().map(text -> pattern("--ignore", text)).toList();
        return url ->
                BoundedRegex.find(wanted, url) && unwanted.stream().noneMatch(each -> BoundedRegex.find(each, url));
    }
}
