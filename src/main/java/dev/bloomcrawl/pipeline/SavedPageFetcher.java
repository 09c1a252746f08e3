package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.frontier.Evidence;
import dev.bloomcrawl.core.frontier.Lease;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.Set;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/** Gets a page from the bodies that the crawl has saved, for {@code recrawl --offline}. It makes no request. */
public record SavedPageFetcher(WorkerContext context, Source source) implements PageFetcher {
    /** What a saved body cannot show anew. */
    private static final Set<Field> OF_THE_REQUEST = EnumSet.of(
            Field.CONTENT_TYPE,
            Field.LENGTH,
            Field.TRUNCATED,
            Field.RENDERED,
            Field.RENDER_ERROR,
            Field.ELAPSED_MS,
            Field.ATTEMPTS,
            Field.FILE,
            Field.RENDERED_FILE,
            Field.SCREENSHOT,
            Field.SCREENSHOT_TRUNCATED);

    private static final Set<Gap> OF_THE_BROWSER =
            EnumSet.of(Gap.FAILED_REQUESTS, Gap.NOT_SAMPLED, Gap.NOT_PRESSED, Gap.NOT_SCROLLED, Gap.SCREENSHOT_CUT);

    /** A body, decoded, with its Content-Type. The caller closes it. */
    public record Body(String type, InputStream bytes) {}

    /** Where the bodies are. Thread-safe. */
    public interface Source {
        boolean has(PageRecord line);

        /** Returns null if it is not saved. */
        @Nullable
        Body open(PageRecord line) throws IOException;
    }

    @Override
    public Next<Visit> fetch(PageRequest request) {
        FetchHistory before = request.before();
        PageRecord line = before == null ? PageRecord.NONE : context.output().lineAt(before.content());
        try {
            Body body = before == null ? null : source.open(line);
            if (before == null || body == null) {
                return Next.end(new Outcome.Hold(SkipReason.OFFLINE, Outcome.NO_CHANGES));
            }
            FetchResult response;
            try (InputStream bytes = body.bytes()) {
                response = context.fetcher()
                        .replay(line.status(), headersOf(line, body.type()), bytes, line.fetchedAt(), request.bodies());
            }
            request.lease().showed(Evidence.UP, "");
            Visit visit = new Visit(context, request, response);
            OF_THE_REQUEST.forEach(field -> visit.set(field, line.get(field)));
            before.gaps().stream().filter(OF_THE_BROWSER::contains).forEach(visit::addGap);
            if (line.isRendered()) {
                visit.count(Count.RENDERED);
            }
            if (line.renderError() != null) {
                visit.count(Count.RENDER_ERRORS);
            }
            return Next.proceed(visit);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Outcome probe(Lease lease) {
        lease.showed(Evidence.UP, "");
        return Outcome.GIVE_BACK;
    }

    /** A file has no headers, so what they may have said is taken from the line. */
    private static Headers headersOf(PageRecord line, String type) {
        Headers.Builder headers = new Headers.Builder().addUnsafeNonAscii("Content-Type", type);
        if (line.noindex()) {
            headers.add("X-Robots-Tag", "noindex");
        }
        if (line.has(Field.CANONICAL)) {
            headers.add("Link", "<" + line.text(Field.CANONICAL) + ">; rel=canonical");
        }
        if (line.has(Field.FILENAME)) {
            String name = URLEncoder.encode(line.text(Field.FILENAME), StandardCharsets.UTF_8)
                    .replace("+", "%20");
            headers.add("Content-Disposition", "attachment; filename*=UTF-8''" + name);
        }
        return headers.build();
    }
}
