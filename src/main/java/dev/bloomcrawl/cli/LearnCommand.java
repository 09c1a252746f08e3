package dev.bloomcrawl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Examples;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.feature.selectors.Lesson;
import dev.bloomcrawl.output.export.SavedPages;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "learn",
        description = {"Write the selectors for fields from the values on a few pages."},
        footerHeading = "%nExample:%n",
        footer = {
            "  # examples.yml: https://example.org/rope: {name: Hemp rope, price: \"$9.50\"}",
            "  bloomcrawl learn shop examples.yml > fields.yml",
            "  bloomcrawl recrawl shop --offline -c fields.yml"
        })
final class LearnCommand extends OnCrawl {
    @Parameters(
            index = "1",
            paramLabel = "EXAMPLES",
            description = "YAML: for each URL, names of fields and their values as the page shows them.")
    Path file = Path.of("");

    LearnCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException {
        List<Examples.Page> examples = Examples.read(file);
        try (CrawlRecords records = CrawlRecords.open(directory(), System.getenv());
                ScratchFolder scratch = new ScratchFolder()) {
            SavedPages.require(directory(), records.status().totals(), "learn");
            try (SavedPages saved = new SavedPages(records, scratch.folder)) {
                Lesson lesson = Lesson.learn(saved, examples);
                OutputStream out = new StandardOutput().asStream();
                out.write(lesson.yaml().getBytes(UTF_8));
                out.flush();
                lesson.report().forEach(terminal::line);
            }
        }
        terminal.line("Save that as FILE, and apply it with: " + Shell.command("recrawl", root) + " --offline -c FILE");
        return 0;
    }
}
