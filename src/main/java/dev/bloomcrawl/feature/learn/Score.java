package dev.bloomcrawl.feature.learn;

import java.util.List;

/**
 * What a family's samples have shown.
 *
 * @param pages those that gave a new page, or led to one
 * @param barren the latest ones in a row that gave no page
 * @param dull the latest ones in a row that showed nothing new. They decide only the order
 * @param verdict that of the barren ones: the weakest, if they differ
 * @param passed the URLs whose turn has come since it is held
 */
record Score(long pages, long barren, long dull, Verdict verdict, long passed) {
    static final Score NONE = new Score(0, 0, 0, Verdict.PLAIN, 0);

    /** A family that was held wrongly gets the patience that this many pages would earn it. */
    private static final int AMENDS = 4;

    static Score parse(List<String> words) {
        return words.isEmpty()
                ? NONE
                : new Score(
                        Long.parseLong(words.get(0)),
                        Long.parseLong(words.get(1)),
                        Long.parseLong(words.get(2)),
                        Verdict.valueOf(words.get(3)),
                        Long.parseLong(words.get(4)));
    }

    /** Each page earns a family more patience. The first does not, as any template is new once. */
    boolean isHeld(Family family) {
        return barren >= family.patience() * Math.max(1, pages);
    }

    boolean isDull() {
        return dull >= 2 * Math.max(1, pages);
    }

    boolean isProven() {
        return pages > 1 && dull < 2;
    }

    Score after(Verdict sample, Family family) {
        if (sample.isBarren()) {
            boolean isMixed = barren > 0 && sample != verdict && (sample.isGuess() || verdict.isGuess());
            return new Score(pages, barren + 1, dull + 1, isMixed ? Verdict.NOTHING_NEW : sample, passed);
        }
        boolean isNew = sample == Verdict.NEW_PAGE;
        return new Score(pages + (isHeld(family) ? AMENDS : isNew ? 1 : 0), 0, isNew ? 0 : dull + 1, sample, 0);
    }

    Score afterTurn() {
        return new Score(pages, barren, dull, verdict, passed + 1);
    }

    /** The 4th, 16th, 36th and so on are fetched all the same. A fixed share would never end, as each brings many more. */
    boolean wantsSample() {
        long root = Math.round(Math.sqrt((double) passed));
        return passed > 0 && root * root == passed && root % 2 == 0;
    }

    @Override
    public String toString() {
        return pages + " " + barren + " " + dull + " " + verdict.name() + " " + passed;
    }
}
