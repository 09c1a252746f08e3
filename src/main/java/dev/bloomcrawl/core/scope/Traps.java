package dev.bloomcrawl.core.scope;

import dev.bloomcrawl.base.url.WebUrl;

/** Recognises the URLs that a site can make up without end. */
final class Traps {
    static final int MAX_LENGTH = 4096;
    private static final int REPEATS = 4;

    private Traps() {}

    /** Returns whether some run of path segments stands four times in a row. */
    static boolean repeatsSegments(WebUrl url) {
        String text = url.toString();
        int end = url.pathEnd();
        int segments = 0;
        for (int i = url.pathStart(); i < end; i++) {
            segments += text.charAt(i) == '/' ? 1 : 0;
        }
        if (segments < REPEATS) {
            return false;
        }
        int[] starts = new int[segments + 1];
        for (int i = url.pathStart(), found = 0; found < segments; i = text.indexOf('/', i + 1)) {
            starts[found++] = i;
        }
        starts[segments] = end;
        for (int run = 1; run * REPEATS <= segments; run++) {
            int matching = 0;
            for (int i = run; i < segments; i++) {
                matching = sameSegment(text, starts, i, i - run) ? matching + 1 : 0;
                if (matching == run * (REPEATS - 1)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean sameSegment(String text, int[] starts, int one, int other) {
        int length = starts[one + 1] - starts[one];
        return length == starts[other + 1] - starts[other]
                && text.regionMatches(starts[one], text, starts[other], length);
    }
}
