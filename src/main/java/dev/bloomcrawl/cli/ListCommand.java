package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.job.lists.Input;
import dev.bloomcrawl.job.lists.IntegerLists;
import dev.bloomcrawl.job.lists.ListProgress;
import dev.bloomcrawl.job.lists.ListQuery;
import dev.bloomcrawl.job.lists.TextLists;
import dev.bloomcrawl.model.ConfigException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "list",
        description = {
            "Exact answers on lists larger than memory.",
            "URLs are compared as a crawl compares them, and other lines as they are. Temporary files go to TMPDIR."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  bloomcrawl list unique urls.txt", "  bloomcrawl list common --integers a.txt b.txt"})
final class ListCommand extends Subcommand {
    private static final String QUESTIONS = "unique|once|common";

    static final class Questions extends Choices {
        Questions() {
            super(QUESTIONS);
        }
    }

    @Parameters(
            index = "0",
            paramLabel = QUESTIONS,
            completionCandidates = Questions.class,
            description = "Print each distinct line; those that stand exactly once; or those that are in every FILE.")
    String question = "";

    @Parameters(index = "1..*", paramLabel = "FILE", description = "One entry a line; - or none reads standard input.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--integers", description = "The lines are integers from 0 to 4294967295. Prints them in order.")
    boolean integers;

    ListCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        ListQuery asked = Arrays.stream(ListQuery.values())
                .filter(each -> each.name().equalsIgnoreCase(question))
                .findAny()
                .orElseThrow(() -> new ConfigException("list takes unique, once or common first, not " + question));
        List<Input> inputs = (files.isEmpty() ? List.of(Path.of("-")) : files)
                .stream().map(Input::of).toList();
        if (asked == ListQuery.COMMON && inputs.size() < 2) {
            throw new ConfigException("list common needs two files or more; one of them may be - for standard input");
        }
        if (inputs.stream().filter(Input::isStandard).count() > 1) {
            throw new ConfigException("standard input can be read only once; give - once");
        }
        inputs.forEach(Input::requireReadable);
        StandardOutput out = new StandardOutput();
        ListProgress progress = new ListProgress();
        try (ScratchFolder scratch = new ScratchFolder();
                Ticker ignored = Ticker.of(terminal, progress)) {
            if (integers) {
                new IntegerLists(inputs, scratch.folder, out, progress).answer(asked);
            } else {
                new TextLists(inputs, scratch.folder, out, progress).answer(asked);
            }
            out.flush();
        }
        return 0;
    }
}
