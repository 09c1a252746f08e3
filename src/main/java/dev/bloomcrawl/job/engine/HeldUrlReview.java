package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.core.store.HeldFamily;
import dev.bloomcrawl.core.store.HeldUrl;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Releases the held URLs that the present settings allow. It can be repeated without harm. */
record HeldUrlReview(UrlPolicy policy, Shard shard, LinkIntake intake) {
    /** The step runs before each URL, and may throw to end it early. */
    void run(boolean robotsMayHaveChanged, Runnable step) {
        Set<SkipReason> loosened = EnumSet.noneOf(SkipReason.class);
        Map<SkipReason, Long> stillHeld = new EnumMap<>(SkipReason.class);
        if (!policy.settings.scope().learn()) {
            HeldFamily.forgetAll(shard.store, shard.log);
        }
        shard.store.forEachHeld(held -> {
            step.run();
            boolean mayBeFree = robotsMayHaveChanged
                    || held.reason() != SkipReason.ROBOTS
                    || !policy.settings.politeness().robots();
            if (mayBeFree && reconsider(held)) {
                loosened.add(held.reason());
            } else {
                stillHeld.merge(held.reason(), 1L, Long::sum);
            }
        });
        // Or else the summary would go on naming a gap that has been closed.
        loosened.stream()
                .filter(SkipReason::holdsEveryUrl)
                .forEach(reason -> shard.log.append(commit -> commit.totals()
                        .skip(
                                reason,
                                stillHeld.getOrDefault(reason, 0L)
                                        - commit.totals().skipped(reason))));
    }

    /** Returns whether it was released. */
    private boolean reconsider(HeldUrl held) {
        QueuedUrl stored = held.entry();
        // A page that was only checked as an outward link is read for its links once it is the crawl's own.
        boolean wasOnlyChecked = stored.kind() == Kind.REVISIT;
        QueuedUrl entry = wasOnlyChecked && policy.isSeed(stored.url())
                ? QueuedUrl.of(stored.url(), Kind.REVISIT, 0, null)
                : stored;
        SkipReason refusal = wasOnlyChecked
                ? policy.refusalAsPage(entry)
                : held.admitted() ? policy.refusal(entry) : intake.refusal(entry);
        if (refusal != null || isInForce(held.reason())) {
            return false;
        }
        boolean wantsCopies =
                held.reason() == SkipReason.DUPLICATE && policy.settings.dedup().pages() != Settings.PageDedup.SKIP;
        shard.release(held, wantsCopies ? entry.withHint(QueuedUrl.Hint.WANTED) : entry);
        return true;
    }

    /** For the rules that the URL alone does not show. */
    private boolean isInForce(SkipReason reason) {
        return switch (reason) {
            case UNSAFE -> !policy.settings.scope().unsafeLinks();
            case NOFOLLOW -> policy.settings.politeness().obeysNofollow();
            case UNPRODUCTIVE -> policy.settings.scope().learn();
            default -> false;
        };
    }
}
