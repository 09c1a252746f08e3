package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.model.Change;
import dev.bloomcrawl.pipeline.page.Field;
import java.time.Duration;
import java.util.List;

/**
 * Keeps a quiet pass quiet. A URL that has changed in two passes running is asked for again. If it has changed only where those
 * answers differ from each other, it is marked volatile, and counts as unchanged. A page that is edited every night gives equal
 * answers, so it is still listed. Each pass needs its own evidence, so a wrong guess hides no later edit. It follows {@link ChangeStep}.
 */
public final class VolatilityStep implements Step {
    /** Between two requests, a clock that shows seconds must move on. */
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(1100);

    /** After a stop or a longer wait, a real edit may lie between two answers. */
    private static final Duration LONGEST_GAP = Duration.ofMinutes(1);

    /** For a URL that has varied before: a random pick among a few may well come twice. */
    private static final int MOST_LOOKS = 4;

    private final WorkerContext context;

    /** Once a page has said how long it took to make, others may have an equal body only by chance. So those are read too. */
    private volatile boolean hasSeenTiming;

    public VolatilityStep(WorkerContext context) {
        this.context = context;
    }

    @Override
    public boolean isOn() {
        return context.policy().pass > 1 && !context.policy().isOffline;
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        FetchHistory before = visit.before;
        FetchHistory now = visit.history;
        if (before == null || now == null) {
            return Next.proceed(visit);
        }
        Volatility known = Volatility.parse(context.shard().log.metadata(keyOf(visit)));
        boolean isRepeat = known != null && known.looks() > 0;
        boolean hasChanged = visit.page().change() == Change.CHANGED;
        if (isRepeat && visit.page().status() != 304 && visit.page().isInconclusive()) {
            // The extra request may have met a rate limit, and must not cost the page that had come.
            return askAgain(visit, "", context.firstRetryWait().multipliedBy(10));
        }
        boolean mayBeTimed = hasSeenTiming && visit.page().isHtml();
        List<String> parts = (hasChanged || isRepeat || mayBeTimed)
                        && now.digest() != 0
                        && !visit.page().isFailed()
                ? ComparedParts.of(visit, now.digest())
                : List.of();
        boolean isTimed = ComparedParts.isTimed(parts);
        if (isTimed) {
            hasSeenTiming = true;
        }
        if (parts.isEmpty() || !(hasChanged || isRepeat || isTimed)) {
            return known == null
                    ? Next.proceed(visit)
                    : settle(
                            visit,
                            known.hasVaried()
                                    ? Volatility.settled(known.latest(), false).save()
                                    : "");
        }
        if (hasChanged
                && now.status() == before.status()
                && ContentComparison.differInClocksAlone(visit.page(), visit.earlierPage())) {
            return settleAsVolatile(visit, parts);
        }
        if (known == null || now.status() != before.status()) {
            return settle(visit, Volatility.settled(parts, false).save());
        }
        boolean isInTime = !isRepeat || context.clock().now() - visit.entry.notBefore() < LONGEST_GAP.toNanos();
        Volatility seen = isInTime ? known.afterLook(parts) : known;
        if (!hasChanged) {
            return settle(
                    visit, Volatility.settled(parts, !seen.places().isEmpty()).save());
        }
        boolean hasVaryingBody = known.hasVaried() || isTimed;
        if (seen.explains(parts) || (hasVaryingBody && ComparedParts.differInMarkupAlone(known.latest(), parts))) {
            return settleAsVolatile(visit, parts);
        }
        return isInTime && seen.looks() < (known.hasVaried() ? MOST_LOOKS : 2)
                ? askAgain(visit, seen.save(), BETWEEN_LOOKS)
                : settle(
                        visit,
                        Volatility.settled(parts, !seen.places().isEmpty()).save());
    }

    private static Next<Visit> settleAsVolatile(Visit visit, List<String> parts) {
        visit.set(Field.CHANGE, Change.SAME.label());
        visit.set(Field.VOLATILE, true);
        visit.count(Count.VOLATILE);
        return settle(visit, Volatility.settled(parts, true).save());
    }

    /** Lets this answer have the URL's line. */
    private static Next<Visit> settle(Visit visit, String note) {
        visit.onCommit(commit -> commit.put(keyOf(visit), note));
        return Next.proceed(visit);
    }

    private Next<Visit> askAgain(Visit visit, String note, Duration wait) {
        MetadataKey key = keyOf(visit);
        return Next.end(Outcome.Redirect.to(
                visit.entry.deferredTo(context.clock().now() + wait.toNanos()), commit -> commit.put(key, note)));
    }

    private static MetadataKey keyOf(Visit visit) {
        return Topic.VOLATILITY.of(visit.fingerprint.hex());
    }
}
