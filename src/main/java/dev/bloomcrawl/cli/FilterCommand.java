package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Quantities;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.filter.CountingBloomFilter;
import dev.bloomcrawl.filter.Filter;
import dev.bloomcrawl.job.lists.Input;
import dev.bloomcrawl.job.lists.ListProgress;
import dev.bloomcrawl.job.lists.StoredFilter;
import dev.bloomcrawl.model.ConfigException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "filter",
        description = {
            "Make and ask Bloom filter files, such as a crawl's seen.bloom.",
            "URLs are compared as a crawl compares them, and other lines as they are."
        },
        subcommands = {
            FilterCommand.Create.class,
            FilterCommand.Add.class,
            FilterCommand.Check.class,
            FilterCommand.Remove.class,
            FilterCommand.Info.class
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  bloomcrawl filter create seen.bloom --expected 10,000,000",
            "  bloomcrawl filter add seen.bloom today.txt > new.txt",
            "  bloomcrawl filter check --absent crawl/seen.bloom urls.txt"
        })
final class FilterCommand {
    private FilterCommand() {}

    /** A command on a filter file. */
    abstract static class OnFile extends Subcommand {
        @Parameters(index = "0", paramLabel = "FILE", description = "The filter file.")
        Path file = Path.of("");

        OnFile(Terminal terminal) {
            super(terminal);
        }
    }

    /** A command that passes a list through a filter, and saves it only if all went well. */
    abstract static class OnList extends OnFile {
        @Parameters(
                index = "1",
                arity = "0..1",
                paramLabel = "LIST",
                description = "One key a line (default: standard input).")
        Path list = Path.of("-");

        private final boolean changes;

        OnList(Terminal terminal, boolean changes) {
            super(terminal);
            this.changes = changes;
        }

        abstract void pass(StoredFilter stored, Input input, ListProgress progress) throws IOException;

        @Override
        public Integer call() throws IOException {
            if (changes && CrawlDirectory.isCheckpoint(file)) {
                throw new ConfigException(
                        file + " is a crawl's checkpoint, which only that crawl changes; work on a copy");
            }
            Input input = Input.of(list);
            input.requireReadable();
            ListProgress progress = new ListProgress();
            try (StoredFilter stored = StoredFilter.open(file, changes);
                    Ticker ignored = Ticker.of(terminal, progress)) {
                pass(stored, input, progress);
                if (changes) {
                    stored.save();
                }
            }
            return 0;
        }
    }

    @Command(name = "create", description = "Make an empty filter file.")
    static final class Create extends OnFile {
        @Option(
                names = "--expected",
                required = true,
                paramLabel = "N",
                description = "Required: how many keys it is sized for. A plain filter grows past that.")
        String expected = "";

        @Option(names = "--rate", paramLabel = "P", description = "Its false-positive rate (default: 0.001).")
        String rate = "0.001";

        @Option(
                names = "--counting",
                description = "Let keys be removed. It is four times the size, and does not grow.")
        boolean counting;

        Create(Terminal terminal) {
            super(terminal);
        }

        @Override
        public Integer call() throws IOException {
            long keys = parse("--expected", expected, text -> Quantities.count(text, 1, Long.MAX_VALUE));
            StoredFilter.create(file, keys, parse("--rate", rate, Quantities::rate), counting);
            return 0;
        }
    }

    @Command(name = "add", description = "Add lines, and print those that were new.")
    static final class Add extends OnList {
        Add(Terminal terminal) {
            super(terminal, true);
        }

        @Override
        void pass(StoredFilter stored, Input input, ListProgress progress) throws IOException {
            stored.add(input, new StandardOutput(), progress);
            Filter filter = stored.filter();
            if (filter instanceof CountingBloomFilter
                    && filter.keys() > filter.plannedKeys()
                    && filter.presentRate() > 1.1 * filter.plannedRate()) {
                terminal.warning(file + " is past its planned size, and its false-positive rate is now "
                        + Figures.small(filter.presentRate()) + "; a counting filter does not grow");
            }
        }
    }

    @Command(name = "check", description = "Print the lines that may be present.")
    static final class Check extends OnList {
        @Option(names = "--absent", description = "Print those that are surely absent instead.")
        boolean absent;

        Check(Terminal terminal) {
            super(terminal, false);
        }

        @Override
        void pass(StoredFilter stored, Input input, ListProgress progress) throws IOException {
            stored.check(input, !absent, new StandardOutput(), progress);
        }
    }

    @Command(
            name = "remove",
            description = "Undo one add of each line, in a counting filter. Remove only what was added.")
    static final class Remove extends OnList {
        Remove(Terminal terminal) {
            super(terminal, true);
        }

        @Override
        void pass(StoredFilter stored, Input input, ListProgress progress) throws IOException {
            long absent = stored.remove(input, progress);
            if (absent > 0) {
                terminal.warning("skipped " + Figures.count(absent, "line") + " that the filter does not hold");
            }
        }
    }

    @Command(name = "info", description = "Show its size, keys, fill and false-positive rate.")
    static final class Info extends OnFile {
        Info(Terminal terminal) {
            super(terminal);
        }

        @Override
        public Integer call() throws IOException {
            try (StoredFilter stored = StoredFilter.open(file, false)) {
                Filter filter = stored.filter();
                StandardOutput.printAll(List.of(
                        "kind  " + (filter instanceof CountingBloomFilter ? "counting" : "plain"),
                        "size  " + Figures.bytes(filter.bytes()),
                        "keys  " + Figures.count(filter.keys()) + " (planned for " + Figures.count(filter.plannedKeys())
                                + ")",
                        "fill  " + Figures.percent(filter.fill()),
                        "rate  " + Figures.small(filter.presentRate()) + " false positives now (planned for "
                                + BigDecimal.valueOf(filter.plannedRate())
                                        .stripTrailingZeros()
                                        .toPlainString() + ")"));
            }
            return 0;
        }
    }
}
