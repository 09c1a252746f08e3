package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.core.frontier.Clock;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.LinkIntake;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.fetch.Attempt;
import dev.bloomcrawl.fetch.Fetcher;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the workers of one shard share.
 *
 * @param firstRetryWait each later retry waits twice as long
 * @param watcher hears of every request, if it is not null
 */
public record WorkerContext(
        UrlPolicy policy,
        Shard shard,
        LinkIntake intake,
        Fetcher fetcher,
        PageOutput output,

        Clock clock,
        Duration firstRetryWait,
        @Nullable Consumer<Attempt> watcher) {
    public Settings settings() {
        return policy.settings;
    }
}
