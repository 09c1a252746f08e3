package dev.bloomcrawl.job.lists;

import java.util.concurrent.atomic.AtomicLong;

/** The current step and line count of a long job. One thread updates it, and any may read it. */
public final class ListProgress {
    private final AtomicLong lines = new AtomicLong();
    private volatile String step = "starting";

    void begin(String what) {
        lines.set(0);
        step = what;
    }

    void advance(int more) {
        lines.setRelease(lines.getPlain() + more);
    }

    public String step() {
        return step;
    }

    /** Returns the lines that the step has dealt with. */
    public long lines() {
        return lines.get();
    }
}
