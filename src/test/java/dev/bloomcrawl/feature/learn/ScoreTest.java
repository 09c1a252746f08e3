package dev.bloomcrawl.feature.learn;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ScoreTest {
    private static final Family FILTERS = new Family("/shop?colour=*", 6);

    /** Or each new count of hits would make a shop's filters last longer. */
    @Test
    void aSampleThatIsNoNewPageReleasesItsFamilyAndEarnsItNoPatience() {
        Score released = afterBarren(Score.NONE).after(Verdict.PLAIN, FILTERS, 0);

        assertThat(released.isHeld(FILTERS)).isFalse();
        assertThat(afterBarren(released).isHeld(FILTERS)).isTrue();
    }

    @Test
    void aNewPageEarnsAHeldFamilyPatience() {
        Score released = afterBarren(Score.NONE).after(Verdict.NEW_PAGE, FILTERS, 0);

        assertThat(afterBarren(released).isHeld(FILTERS)).isFalse();
    }

    private static Score afterBarren(Score start) {
        Score score = start;
        for (int i = 0; i < FILTERS.patience(); i++) {
            score = score.after(Verdict.NOTHING_NEW, FILTERS, 0);
        }
        return score;
    }
}
