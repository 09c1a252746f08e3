package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.HttpStatus;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.fetch.RobotsRules;

/** What one response to a request for robots.txt means, by RFC 9309. The queues and the side requests both go by it. */
sealed interface RobotsAnswer {
    BodyRule BODY = BodyRule.successes(RobotsRules.MAX_BYTES);

    /** The RFC asks for five, after which the file counts as missing. */
    int MAX_REDIRECTS = 10;

    /** The text is empty if there is no such file. */
    record Rules(String text) implements RobotsAnswer {}

    record Moved(WebUrl target) implements RobotsAnswer {}

    /** Everything is forbidden for now. */
    record Unreachable(String cause) implements RobotsAnswer {}

    static RobotsAnswer of(WebUrl url, int redirects, FetchResult response) {
        if (response.failure() != null || HttpStatus.mayPass(response.status())) {
            return new Unreachable("robots.txt cannot be had (" + response.outcome() + ")");
        }
        String location = response.redirect();
        WebUrl target = location == null ? null : url.resolve(location);
        return target != null && redirects < MAX_REDIRECTS
                ? new Moved(target)
                : new Rules(RobotsRules.textOf(response.body()));
    }
}
