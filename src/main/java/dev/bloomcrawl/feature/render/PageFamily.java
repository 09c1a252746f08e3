package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.feature.render.PageParts.Additions;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the samples of some like pages have shown. What scripts add to every one of them is furniture, as a cookie banner is.
 * Any other addition is a gain, and the family is then rendered for good. Guarded by the lock of its {@link Sampler}.
 */
final class PageFamily {
    private static final int FIRST_SAMPLES = 3;

    /** The useful additions of all samples, and those additions that each of them had. */
    private final Set<Long> added = new HashSet<>();

    private @Nullable Set<Long> common;

    private long firstPage;
    private boolean hasTwoPages;
    private boolean isSettled;

    /** These two are of the present pass. A sample that failed counts as half of one. */
    private long pages;

    private int halfSamples;

    int samplesInFlight;

    /** Takes what {@link #save} gave, if anything. An addition can then no longer turn out to be furniture. */
    PageFamily(@Nullable String saved, long pass) {
        if (saved != null) {
            String[] parts = saved.split(" ", -1);
            isSettled = isRendered(saved);
            if (Long.parseLong(parts[1]) == pass) {
                pages = Long.parseLong(parts[2]);
                halfSamples = Integer.parseInt(parts[3]);
            }
        }
    }

    String save(long pass) {
        return isRendered() + " " + pass + " " + pages + " " + halfSamples;
    }

    static boolean isRendered(@Nullable String saved) {
        return saved != null && saved.startsWith("true");
    }

    /** The additions of a first sample count until a second shows that they are furniture. */
    boolean isRendered() {
        return isSettled || (!hasTwoPages && !added.isEmpty());
    }

    boolean isSettled() {
        return isSettled;
    }

    boolean wantsAFirstSample() {
        return halfSamples + 2 * samplesInFlight < 2 * FIRST_SAMPLES;
    }

    /** Returns whether samples that are still in the browser will decide about the next page. */
    boolean isUndecided() {
        return samplesInFlight > 0 && !isSettled && (halfSamples < 2 * FIRST_SAMPLES || isRendered());
    }

    /** Counts a page, and returns whether it is one of the later samples: the 16th, the 36th, the 64th and so on. */
    boolean countPage() {
        long root = Math.round(Math.sqrt((double) ++pages));
        return root * root == pages && root % 2 == 0 && root >= 4;
    }

    void sampleFailed() {
        halfSamples++;
    }

    void add(Additions sample) {
        halfSamples += 2;
        if (isSettled) {
            return;
        }
        if (common == null) {
            common = new HashSet<>(sample.all());
            firstPage = sample.page();
        }
        common.retainAll(sample.all());
        added.addAll(sample.useful());
        hasTwoPages |= sample.page() != firstPage;
        isSettled = sample.isContent() || !common.containsAll(added);
        if (isSettled) {
            added.clear();
            common = null;
        }
    }

    /** Returns roughly the bytes of heap that it takes. */
    long weight() {
        return 300 + 64L * (added.size() + (common == null ? 0 : common.size()));
    }
}
