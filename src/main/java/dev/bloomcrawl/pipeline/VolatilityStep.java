package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.core.store.FetchHistory;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.model.Change;
import dev.bloomcrawl.pipeline.page.Field;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Keeps a quiet pass quiet. A URL that has changed in two passes running is asked for once more, and what differs between those two
 * answers is learned. From then on, a change in those places alone is marked volatile and counts as none. A page that is edited
 * every night gives two equal answers, so it is still listed. It follows {@link ChangeStep}.
 */
public record VolatilityStep(WorkerContext context) implements Step {
    /** Between the two requests, a clock that shows seconds must move on. */
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(1100);

    private static final Duration LONGEST_GAP = Duration.ofMinutes(1);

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
        MetadataKey key = Topic.VOLATILITY.of(visit.fingerprint.hex());
        Volatility known = Volatility.parse(context.shard().log.metadata(key));
        boolean isComparable = now.digest() != 0
                && visit.page().status() != 304
                && !visit.page().isFailed();
        boolean hasChanged = visit.page().change() == Change.CHANGED;
        boolean isSecondLook = known != null && !known.firstLook().isEmpty();
        if (!isComparable || !(hasChanged || isSecondLook)) {
            if (known != null) {
                // It has not changed twice running. Unless something was learned of it, it is forgotten.
                String saved = known.places().isEmpty()
                        ? ""
                        : new Volatility(known.latest(), List.of(), known.places()).save();
                visit.onCommit(commit -> commit.put(key, saved));
            }
            return Next.proceed(visit);
        }
        List<String> parts = ComparedParts.of(visit, now.digest());
        if (known == null) {
            visit.onCommit(commit -> commit.put(key, new Volatility(parts, List.of(), Map.of()).save()));
            return Next.proceed(visit);
        }
        // After a stop or a long wait, a real edit may lie between the two answers.
        boolean isInTime = context.clock().now() - visit.entry.notBefore() < LONGEST_GAP.toNanos();
        Volatility learned = isSecondLook && isInTime ? known.learning(parts) : known;
        if (hasChanged && now.status() == before.status()) {
            if (learned.explains(parts)) {
                visit.set(Field.CHANGE, Change.SAME.label());
                visit.set(Field.VOLATILE, true);
                visit.count(Count.VOLATILE);
            } else if (!isSecondLook) {
                String waiting = new Volatility(known.latest(), parts, known.places()).save();
                return Next.end(Outcome.Redirect.to(
                        visit.entry.deferredTo(context.clock().now() + BETWEEN_LOOKS.toNanos()),
                        commit -> commit.put(key, waiting)));
            }
        }
        visit.onCommit(commit -> commit.put(key, new Volatility(parts, List.of(), learned.places()).save()));
        return Next.proceed(visit);
    }
}
