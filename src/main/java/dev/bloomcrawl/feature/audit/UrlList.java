package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.config.Seeds;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A list of URLs, each of which is checked as a link that stands in the list. */
public record UrlList(String name, Path seeds, Path entries) implements Subjects {
    /** Reads the user's list once, as it may be a pipe. */
    public static UrlList read(Seeds given, Path scratch) throws IOException {
        given.requireOne();
        UrlList list = new UrlList(given.name(), scratch.resolve("seeds.txt"), scratch.resolve("listed.txt"));
        try (Writer seeds = Files.newBufferedWriter(list.seeds);
                Writer entries = Files.newBufferedWriter(list.entries)) {
            for (WebUrl url; (url = given.next()) != null; ) {
                seeds.write(url + "\n");
                entries.write(given.lineNumber() + " " + url + " " + (url.hasRoute() ? "" : given.fragment()) + "\n");
            }
        }
        return list;
    }

    @Override
    public void forEach(Audit audit, BiConsumer<Place, Link> visitor) throws IOException {
        Place place = new Place(name, -1);
        try (Stream<String> lines = Files.lines(entries)) {
            lines.map(line -> line.split(" ", 3))
                    .forEach(parts -> visitor.accept(
                            place, new Link(Use.LINK, parts[1], parts[2], "", Integer.parseInt(parts[0]))));
        }
    }
}
