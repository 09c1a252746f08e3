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
 * @param list the {@linkplain Link#list list} that the latest sample stood in
 */
record Score(long pages, long barren, long dull, Verdict verdict, long passed, long list) {
    static final Score NONE = new Score(0, 0, 0, Verdict.PLAIN, 0, 0);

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
                        Long.parseLong(words.get(4)),
                        words.size() > 5 ? Long.parseLong(words.get(5)) : 0);
    }

    /** Each page earns a family more patience. The first does not, as any template is new once. A login is as plain a sign on a path as in a query. */
    boolean isHeld(Family family) {
        int patience = verdict == Verdict.LOGIN ? Family.PATIENCE : family.patience();
        return barren >= patience * Math.max(1, pages);
    }

    boolean isDull() {
        return dull >= 2 * Math.max(1, pages);
    }

    boolean isProven() {
        return pages > 1 && dull < 2;
    }

    /** Logins or noindex pages from one list count as one sample. A list is often sorted, so its start says little of the rest. */
    Score after(Verdict sample, Family family, long itsList) {
        if (sample.isBarren()) {
            boolean isMixed = barren > 0 && sample != verdict && (sample.isGuess() || verdict.isGuess());
            long row = itsList != 0 && itsList == list && !sample.isGuess() ? barren : barren + 1;
            return new Score(pages, row, dull + 1, isMixed ? Verdict.NOTHING_NEW : sample, passed, itsList);
        }
        boolean isNew = sample == Verdict.NEW_PAGE;
        return new Score(pages + (!isNew ? 0 : isHeld(family) ? AMENDS : 1), 0, isNew ? 0 : dull + 1, sample, 0, 0);
    }

    Score afterTurn() {
        return new Score(pages, barren, dull, verdict, passed + 1, list);
    }

    /** The 4th, 16th, 36th and so on are fetched all the same. A fixed share would never end, as each brings many more. */
    boolean wantsSample() {
        long root = Math.round(Math.sqrt((double) passed));
        return passed > 0 && root * root == passed && root % 2 == 0;
    }

    @Override
    public String toString() {
        return pages + " " + barren + " " + dull + " " + verdict.name() + " " + passed + " " + list;
    }
}
