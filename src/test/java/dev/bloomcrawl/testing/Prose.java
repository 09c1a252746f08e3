package dev.bloomcrawl.testing;

import java.util.List;
import java.util.SplittableRandom;

/** Text that is the same for one seed, and unlike that of any other. */
public final class Prose {
    private static final List<String> SYLLABLES =
            List.of("ka", "lo", "mi", "ren", "su", "tor", "vel", "an", "di", "po");

    private Prose() {}

    public static String of(Object seed, int words) {
        SplittableRandom random = new SplittableRandom(seed.toString().hashCode());
        StringBuilder text = new StringBuilder();
        for (int i = 1; i <= words; i++) {
            random.ints(3, 0, SYLLABLES.size()).forEach(n -> text.append(SYLLABLES.get(n)));
            text.append(i % 10 == 0 ? ". " : " ");
        }
        return text.toString();
    }
}
