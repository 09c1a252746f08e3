package dev.bloomcrawl.output.site;

import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.stream.Stream;

/** Three offsets in {@code pages.jsonl}: a line, and the lines that held its URL's words before and after it. */
public record Revision(long line, long before, long after) {
    public static Revision parse(String saved) {
        long[] offsets =
                Stream.of(saved.split(" ", -1)).mapToLong(Long::parseLong).toArray();
        return new Revision(offsets[0], offsets[1], offsets[2]);
    }

    public String save() {
        return line + " " + before + " " + after;
    }

    public PageRecord wordsBefore(CrawlRecords records) {
        return wordsAt(before, records);
    }

    public PageRecord wordsAfter(CrawlRecords records) {
        return wordsAt(after, records);
    }

    private static PageRecord wordsAt(long offset, CrawlRecords records) {
        return offset == UrlState.NONE ? PageRecord.NONE : records.wholeLineAt(offset);
    }
}
