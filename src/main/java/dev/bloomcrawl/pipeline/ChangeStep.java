package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.HttpStatus;
import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.model.Change;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells whether a URL has changed since the last pass, by what the crawl keeps of it, and prepares what the store remembers for the next. */
public final class ChangeStep implements Step {
    private static final Pattern VALIDATOR = Pattern.compile("[ -~]{1,512}");

    @Override
    public Next<Visit> apply(Visit visit) {
        PageRecord page = visit.page();
        FetchHistory before = visit.before;
        if (page.isTruncated()) {
            visit.addGap(Gap.TRUNCATED);
        }
        if (visit.entry.kind().hasLine()) {
            boolean confirmed = before != null && page.status() == 304;
            FetchHistory now = before != null && visit.policy.isOffline
                    ? before.readAgain(visit.gaps)
                    : before != null && confirmed
                            ? before.confirmed(visit.entry.kind().isEmbedded())
                            : historyOf(visit);
            visit.history = now;
            if (visit.policy.pass > 1) {
                visit.set(Field.PASS, visit.policy.pass);
                visit.set(
                        Field.CHANGE,
                        (before == null
                                        ? Change.NEW
                                        : confirmed || visit.policy.isOffline
                                                ? Change.SAME
                                                : compare(before, now, visit))
                                .label());
            }
        } else if (visit.entry.kind() == QueuedUrl.Kind.REVISIT
                && !visit.entry.chain().isEmpty()
                && !page.has(Field.ERROR)) {
            // A URL that a redirect led back to gets no second line, but an audit must know how the round trip ended.
            visit.onCommit(commit -> commit.put(
                    Topic.SECOND_ANSWER.of(visit.fingerprint.hex()), page.status() + " " + page.text(Field.LOCATION)));
        }
        return Next.proceed(visit);
    }

    private static FetchHistory historyOf(Visit visit) {
        PageRecord page = visit.page();
        if (visit.own
                && visit.before != null
                && visit.before.hasContent()
                && ((page.isInconclusive() && wasKept(visit, visit.before))
                        || (page.isBlank() && wasAPage(visit, visit.before)))) {
            visit.addGap(Gap.STALE);
        }
        int status = page.has(Field.ERROR) || page.challenge() ? 0 : page.status();
        RenderedPage rendered = visit.rendered();
        long digest = page.has(Field.LOCATION)
                ? Fingerprint.of(page.text(Field.LOCATION)).low()
                : status / 100 != 2 ? 0 : rendered != null ? rendered.html().digest() : visit.response.digest();
        return new FetchHistory(
                0,
                -1,
                status,
                visit.entry.kind().isEmbedded(),
                false,
                visit.policy.extractionSettingsHash(visit.own),
                digest,
                page.length(),
                validator(visit, "ETag"),
                validator(visit, "Last-Modified"),
                visit.gaps);
    }

    private static boolean wasKept(Visit visit, FetchHistory before) {
        return before.gaps().contains(Gap.STALE)
                || visit.policy.settings.output().warc()
                || visit.earlierPage().keepsContent();
    }

    private static boolean wasAPage(Visit visit, FetchHistory before) {
        if (before.gaps().contains(Gap.STALE)) {
            return true;
        }
        PageRecord earlier = visit.earlierPage();
        return earlier.isHtml() || earlier.hasText();
    }

    /** Returns an ETag or Last-Modified value. One that is not ASCII is dropped, as it could not be sent back unchanged. */
    private static @Nullable String validator(Visit visit, String header) {
        PageRecord page = visit.page();
        // Keep none for rendered pages or copies: their data or their original can change while their HTML does not.
        // A page that was cut short must come whole once the limit is raised.
        String value = page.isGood()
                        && !page.isRendered()
                        && page.duplicateOf() == null
                        && !page.isTruncated()
                        && !visit.gaps.contains(Gap.STALE)
                ? visit.response.header(header)
                : null;
        return value != null && VALIDATOR.matcher(value).matches() ? value : null;
    }

    private static Change compare(FetchHistory before, FetchHistory now, Visit visit) {
        if (HttpStatus.isGone(now.status())) {
            return HttpStatus.isGone(before.status()) ? Change.SAME : Change.GONE;
        }
        boolean same;
        if (now.status() != before.status() || now.status() == 0 || now.status() >= 400) {
            same = now.status() == before.status();
        } else if (now.digest() != 0 && before.digest() != 0) {
            same = now.digest() == before.digest() || ContentComparison.isSame(visit, before);
        } else {
            // One of the bodies was not downloaded, and its length may be unknown too.
            same = Objects.equals(now.etag(), before.etag())
                    && Objects.equals(now.modified(), before.modified())
                    && (now.length() == before.length() || Math.min(now.length(), before.length()) < 0);
        }
        return same ? Change.SAME : Change.CHANGED;
    }
}
