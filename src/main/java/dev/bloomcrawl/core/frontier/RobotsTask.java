package dev.bloomcrawl.core.frontier;

import dev.bloomcrawl.base.url.WebUrl;

/**
 * The state of one origin's request for robots.txt, and how long the rules stay fresh. Guarded by the frontier's lock.
 */
final class RobotsTask extends Task {
    final WebUrl home;

    WebUrl url;
    int redirects;
    int failures;

    boolean inFlight;
    long notBefore;
    long freshUntil;
    long crawlDelay;

    RobotsTask(String origin, boolean obeyed) {
        home = WebUrl.restore(origin + "/robots.txt");
        url = home;
        freshUntil = obeyed ? 0 : Clock.NEVER;
    }

    /** Returns whether there are rules to go by, however old. */
    boolean isKnown() {
        return freshUntil > 0;
    }

    void learned(long delay, long expiry) {
        startOver();
        failures = 0;
        crawlDelay = delay;
        freshUntil = expiry;
    }

    void failed(long nextTry) {
        startOver();
        failures++;
        notBefore = nextTry;
    }

    void redirected(WebUrl target) {
        url = target;
        redirects++;
        wentStale = false;
    }

    String save() {
        return failures + " " + notBefore + " " + freshUntil + " " + crawlDelay;
    }

    void restore(String saved) {
        String[] fields = saved.split(" ", -1);
        failures = Integer.parseInt(fields[0]);
        notBefore = Long.parseLong(fields[1]);
        freshUntil = Long.parseLong(fields[2]);
        crawlDelay = Long.parseLong(fields[3]);
    }

    void startOver() {
        url = home;
        redirects = 0;
        wentStale = false;
    }
}
