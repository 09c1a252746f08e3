package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.feature.render.PageParts.Additions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the samples of some like pages have shown. An addition that two different pages get is furniture, as a cookie banner
 * is. Any other is a gain, and the family is rendered while it has one. Guarded by the lock of its {@link Sampler}.
 */
final class PageFamily {
    private static final int FIRST_SAMPLES = 3;

    /** With so many pages that gain, the family is rendered for good, and no more are compared. */
    private static final int ENOUGH_GAINS = 8;

    private static final int MOST_FURNITURE = 10_000;

    private record Gain(long page, Set<Long> additions) {}

    private final List<Gain> gains = new ArrayList<>();
    private final Set<Long> furniture = new HashSet<>();
    private boolean isSettled;

    /** These two are of the present pass. A sample that failed counts as half of one. */
    private long pages;

    private int halfSamples;

    int samplesInFlight;

    /** Takes what {@link #save} gave, if anything. Its gains can no longer turn out to be furniture, so they settle it. */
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

    boolean isRendered() {
        return isSettled || !gains.isEmpty();
    }

    boolean isSettled() {
        return isSettled;
    }

    boolean wantsAFirstSample() {
        return halfSamples + 2 * samplesInFlight < 2 * FIRST_SAMPLES;
    }

    /** Returns whether samples that are still in the browser will decide about the next page. */
    boolean isUndecided() {
        return samplesInFlight > 0 && !isSettled && (halfSamples < 2 * FIRST_SAMPLES || !gains.isEmpty());
    }

    /** Counts a page, and returns whether it is one of the later samples: the 16th, the 36th, the 64th and so on. */
    boolean countPage() {
        long root = Math.round(Math.sqrt((double) ++pages));
        return root * root == pages && root % 2 == 0 && root >= 4;
    }

    void sampleFailed() {
        halfSamples++;
    }

    /** Returns whether the sample's own page may have gained. */
    boolean add(Additions added) {
        halfSamples += 2;
        for (Gain gain : gains) {
            if (gain.page() != added.page() && furniture.size() < MOST_FURNITURE) {
                gain.additions().stream().filter(added.all()::contains).forEach(furniture::add);
            }
        }
        gains.add(new Gain(added.page(), new HashSet<>(added.useful())));
        gains.forEach(gain -> gain.additions().removeAll(furniture));
        gains.removeIf(gain -> gain.additions().isEmpty());
        boolean gained = added.isLarge() || !furniture.containsAll(added.useful());
        isSettled |= added.isLarge() || gains.size() >= ENOUGH_GAINS;
        if (isSettled) {
            gains.clear();
            furniture.clear();
        }
        return gained;
    }

    /** Returns roughly the bytes of heap that it takes. */
    long weight() {
        return 300
                + 64L
                        * (furniture.size()
                                + gains.stream()
                                        .mapToInt(gain -> gain.additions().size())
                                        .sum());
    }
}
