package dev.bloomcrawl.duplicates;

import dev.bloomcrawl.store.CommitLog;
import dev.bloomcrawl.url.WebUrl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends runs of pages that say nothing new, as the empty months of a calendar do. A page is <em>barren</em> if an earlier
 * one had the same prose. Its run is the number of barren pages in a row that led to it.
 */
final class EmptyRuns {
    /** Eight years of months. */
    private static final int LONGEST_RUN = 100;

    /** A calendar with days and weeks branches, so it is long before any run is. This many barren pages end it too. */
    private static final int LONGEST_STREAK = 500;

    private final LearnedRules learned;

    /** By origin and prose: the first URL that had it. */
    private final Entries prose;

    /** By URL: its run. */
    private final Entries runs;

    /** By a URL's shape: the barren pages since the last other one. */
    private final Entries streaks;

    EmptyRuns(CommitLog log, LearnedRules learned) {
        this.learned = learned;
        prose = new Entries(log, "t");
        runs = new Entries(log, "r");
        streaks = new Entries(log, "s");
    }

    void learn(WebUrl url, @Nullable String referrer, PagePrint page) {
        String shape = Address.of(url).shape();
        List<String> first = prose.get(url.origin() + page.prose(), 1);
        boolean barren = !first.isEmpty() && !first.get(0).equals(url.toString());
        long streak = streaks.number(shape);
        if (first.isEmpty()) {
            prose.put(url.origin() + page.prose(), url);
        }
        if (barren || runs.number(url.toString()) > 0) {
            runs.put(url.toString(), barren ? runOf(referrer) + 1 : 0);
        }
        if (barren || streak > 0) {
            streaks.put(shape, barren ? streak + 1 : 0);
        }
        if (!barren && streak > 0) {
            learned.drop(shape);
        }
    }

    /** Returns the rule that ends the run before a URL, in words, or null. A sample may go on for as long again. */
    @Nullable
    String ruleAgainst(Address url, @Nullable String referrer, boolean isSample) {
        long run = runOf(referrer);
        long streak = run < 2 ? 0 : streaks.number(url.shape());
        long patience = isSample ? 2 : 1;
        if (streak == 0 || (run < patience * LONGEST_RUN && streak < patience * LONGEST_STREAK)) {
            return null;
        }
        String pattern = LearnedRules.quoted(url.origin())
                + LearnedRules.quoted(url.toString().substring(url.origin().length()))
                        .replaceAll("\\d+", "\\\\d+");
        String words = "these pages go on without end, and say nothing new; in scope.exclude that is " + pattern + "$";
        learned.add(url.shape(), words);
        return words;
    }

    private long runOf(@Nullable String url) {
        return url == null ? 0 : runs.number(url);
    }
}
