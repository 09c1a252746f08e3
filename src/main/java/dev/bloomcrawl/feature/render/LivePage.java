package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.feature.render.PageReader.Script;

/** A page that is running in a tab, and the ways to wait until it has done its work. For one thread. */
record LivePage(Tab tab, Timekeeper time, PageReader reader, Interceptor interceptor) {
    /** The virtual time that a page gets at first, and then for each further round in which it still made requests. */
    static final int FIRST_ROUND_MILLIS = 5000;

    static final int LATER_ROUND_MILLIS = 2000;

    /** A page that polls its server never falls quiet. */
    private static final int MOST_BUSY_ROUNDS = 4;

    /** A page that is still empty gets so many pauses, for what runs in real time. */
    private static final int MOST_PAUSES = 8;

    /** Runs the page until it is quiet and, if it can be had, has some text. Returns its state. */
    Message settle() throws RenderException, InterruptedException {
        time.runFor(FIRST_ROUND_MILLIS);
        for (int pauses = 0; ; pauses++) {
            boolean isQuiet = runUntilQuiet();
            Message state = reader.call(Script.READER, "state");
            if (!state.flag("empty") || pauses == MOST_PAUSES || !isQuiet) {
                return state;
            }
            time.pause();
        }
    }

    /** Runs the page until a round passes without a request, and returns false if none did. */
    boolean runUntilQuiet() throws RenderException, InterruptedException {
        // Once time no longer waits for the network, a round may end before an answer has had its effect.
        int most = interceptor.requests.hasStalled() ? 3 * MOST_BUSY_ROUNDS : MOST_BUSY_ROUNDS;
        for (int round = 0; round < most; round++) {
            if (interceptor.requests.hasStalled()) {
                time.pause();
            }
            int requestsBefore = interceptor.requestsStarted();
            time.runFor(LATER_ROUND_MILLIS);
            if (interceptor.requestsStarted() == requestsBefore) {
                return true;
            }
        }
        return false;
    }
}
