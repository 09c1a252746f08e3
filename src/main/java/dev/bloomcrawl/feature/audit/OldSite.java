package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.output.site.CurrentSite;
import dev.bloomcrawl.output.site.SiteEntry;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The pages of a site before it moved, each with the URL that it must now be reached by.
 *
 * @param caveats what the old crawl cannot prove, in words for the user
 */
public record OldSite(Path seeds, Path pages, List<String> caveats) implements Subjects {
    /** One old page. The sketch of its text is by {@link PageLikeness}. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    record Page(String oldUrl, String newUrl, boolean isHtml, String title, long[] sketch) {}

    /** Takes the pages on the host of a crawl's first page, and gives them another origin. */
    public static OldSite read(CurrentSite site, String origin, Path scratch) throws IOException {
        OldSite old = new OldSite(scratch.resolve("seeds.txt"), scratch.resolve("old pages.txt"), new ArrayList<>());
        String host = null;
        long elsewhere = 0;
        boolean hasText = false;
        try (Writer seeds = Files.newBufferedWriter(old.seeds);
                Writer pages = Files.newBufferedWriter(old.pages);
                Stream<SiteEntry> entries = site.entries()) {
            for (SiteEntry entry : (Iterable<SiteEntry>) entries::iterator) {
                PageRecord line = entry.record();
                if (!entry.own()
                        || entry.saved().isEmpty()
                        || !(line.isHtml() || site.records.wasLinkedTo(entry.url()))) {
                    continue;
                }
                WebUrl url = WebUrl.restore(entry.address());
                host = host == null ? withoutWww(url) : host;
                if (!withoutWww(url).equals(host)) {
                    elsewhere++;
                    continue;
                }
                String moved = origin + url.toString().substring(url.pathStart());
                long[] sketch = PageLikeness.sketchOf(line);
                hasText |= PageLikeness.hasText(sketch);
                seeds.write(moved + "\n");
                pages.write(String.join(
                                "\t",
                                url.toString(),
                                moved,
                                String.valueOf(line.isHtml()),
                                PlainText.wellFormed(PlainText.oneLine(line.title())),
                                Arrays.stream(sketch).mapToObj(Long::toString).collect(Collectors.joining(" ")))
                        + "\n");
            }
        }
        if (host == null) {
            throw new ConfigException("--moved-from: " + site.records.directory.root() + " holds no page");
        }
        long queued = site.records.status().totals().queued()
                + site.records.status().totals().failed();
        old.addIf(
                elsewhere > 0,
                "the old crawl's " + Figures.count(elsewhere, "page") + " on other hosts than " + host
                        + " are not checked");
        old.addIf(
                queued > 0,
                "the old crawl lacks " + Figures.count(queued, "URL")
                        + " that failed or are still queued; those are not checked");
        old.addIf(
                !hasText,
                "the old crawl has no text, so only titles are compared; crawl with --markdown to compare both");
        return old;
    }

    @Override
    public void forEach(Audit audit, BiConsumer<Place, Link> visitor) throws IOException {
        MovedPages moves = audit.moves;
        forEachPage(page -> moves.countTitle(page.title()));
        forEachPage(page -> {
            visitor.accept(new Place(page.oldUrl(), -1), Link.to(page.newUrl()));
            moves.judge(page);
        });
    }

    private void forEachPage(Consumer<Page> visitor) throws IOException {
        try (Stream<String> lines = Files.lines(pages)) {
            lines.map(line -> line.split("\t", -1))
                    .map(parts -> new Page(
                            parts[0],
                            parts[1],
                            Boolean.parseBoolean(parts[2]),
                            parts[3],
                            Stream.of(parts[4].split(" "))
                                    .mapToLong(Long::parseLong)
                                    .toArray()))
                    .forEach(visitor);
        }
    }

    private void addIf(boolean holds, String caveat) {
        if (holds) {
            caveats.add(caveat);
        }
    }

    private static String withoutWww(WebUrl url) {
        return url.host().replaceFirst("^www\\.", "");
    }
}
