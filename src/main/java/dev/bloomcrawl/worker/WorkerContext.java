package dev.bloomcrawl.worker;

import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.fetch.Attempt;
import dev.bloomcrawl.fetch.Fetcher;
import dev.bloomcrawl.frontier.Clock;
import dev.bloomcrawl.scope.UrlPolicy;
import dev.bloomcrawl.shard.LinkIntake;
import dev.bloomcrawl.shard.Shard;
import java.io.IOException;
import java.io.UncheckedIOException;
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
        HelperPrograms helpers,
        Clock clock,
        Duration firstRetryWait,
        @Nullable Consumer<Attempt> watcher) {
    Settings settings() {
        return policy.settings;
    }

    /** Puts together the ways to get a page that the settings ask for. */
    PageFetcher pageFetcher(RetryingFetcher requests, SideRequests sideRequests) {
        PageFetcher fetcher = new HttpPageFetcher(this, requests);
        Settings.SignIn signIn = settings().fetch().signIn();
        fetcher = settings().render().isOn() ? new RenderingFetcher(fetcher, this, requests, sideRequests) : fetcher;
        fetcher = signIn != null
                ? new SignedInFetcher(fetcher, signIn, new Visitor(this, sideRequests), requests)
                : fetcher;
        return fetcher;
    }

    /** Gives a page to the outputs. */
    void stage(PageResult result) {
        try {
            output.stage(result);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
