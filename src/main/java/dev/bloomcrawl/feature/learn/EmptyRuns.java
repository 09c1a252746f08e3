package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.base.url.Address;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.CommitLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends runs of pages that say nothing new, as the empty months of a calendar do. A page is <em>empty</em> if each of its
 * {@linkplain Gist#aspects aspects} was seen on an earlier page. A run is a chain of empty pages, each linked from
 * the one before. Its length counts from the last of them that led to a page with something new, as a list's pages do.
 */
final class EmptyRuns {
    /** Eight years of months. */
    private static final int LONGEST_RUN = 100;

    /** A calendar with days and weeks branches, so it is long before any run is. This many empty pages end it too. */
    private static final int LONGEST_STREAK = 500;

    /**
     * An empty page's place in its run.
     *
     * @param position from one
     * @param run names the run
     * @param pass the last in which the page was counted
     */
    private record Place(long position, String run, long pass) {}

    private final LearnedRules learned;
    private final long pass;

    /** By origin and aspect: the first URL that had it. */
    private final Entries aspects;

    /** By URL: its {@link Place}, while it is empty. */
    private final Entries places;

    /** By run: the last position that led to something new. */
    private final Entries lastUseful;

    /** By a URL's shape: the empty pages since the last useful one. */
    private final Entries streaks;

    EmptyRuns(CommitLog log, LearnedRules learned, long pass) {
        this.learned = learned;
        this.pass = pass;
        aspects = new Entries(log, "t");
        places = new Entries(log, "r");
        lastUseful = new Entries(log, "u");
        streaks = new Entries(log, "s");
    }

    /** Takes no gist for a page that is sure to be new. Returns whether it is new. */
    boolean learn(WebUrl url, @Nullable String referrer, @Nullable Gist page) {
        String shape = Address.of(url).shape();
        Place own = placeOf(url.toString());
        Place before = placeOf(referrer);
        boolean isNew = page == null || saysSomethingNew(url, page);
        if (isNew) {
            if (own != null) {
                places.put(url.toString());
            }
            endStreak(shape);
            if (before != null && referrer != null) {
                lastUseful.put(before.run(), Math.max(before.position(), lastUseful.number(before.run())));
                endStreak(Address.of(WebUrl.restore(referrer)).shape());
            }
        } else if (own == null || own.pass() != pass) {
            // A page that is fetched again after a crash is not counted again.
            String run = before == null ? Long.toUnsignedString(Hashes.of(url.toString()), 36) : before.run();
            places.put(url.toString(), before == null ? 1 : before.position() + 1, run, pass);
            streaks.put(shape, streaks.number(shape) + 1);
        }
        return isNew;
    }

    /** Notes the page's aspects. Most pages have new prose, and then the others are not looked at. */
    private boolean saysSomethingNew(WebUrl url, Gist page) {
        boolean isNew = false;
        for (int i = 0; i < page.aspects().size() && !(isNew && i == 1); i++) {
            String key = url.origin() + " " + i + " " + page.aspects().get(i);
            List<String> first = aspects.get(key, 1);
            if (first.isEmpty()) {
                aspects.put(key, url);
            }
            isNew |= first.isEmpty() || first.get(0).equals(url.toString());
        }
        return isNew;
    }

    private void endStreak(String shape) {
        if (streaks.number(shape) > 0) {
            streaks.put(shape, 0);
        }
        learned.drop(shape);
    }

    /** Returns the rule that ends the run before a URL, or null. A sample may go on for as long again. */
    @Nullable
    Finding ruleAgainst(Address url, @Nullable String referrer, boolean isSample) {
        Place before = placeOf(referrer);
        long run = before == null ? 0 : before.position() - lastUseful.number(before.run());
        long streak = before == null || before.position() < 2 ? 0 : streaks.number(url.shape());
        long patience = isSample ? 2 : 1;
        if (streak == 0 || (run < patience * LONGEST_RUN && streak < patience * LONGEST_STREAK)) {
            return null;
        }
        String pattern = LearnedRules.quoted(url.origin())
                + LearnedRules.quoted(url.toString().substring(url.origin().length()))
                        .replaceAll("\\d+", "\\\\d+");
        String words = "these pages go on without end, and say nothing new; in scope.exclude that is " + pattern + "$";
        learned.add(url.shape(), words);
        return new Finding(url.shape(), words, false);
    }

    /** An entry that is only a number was made by rules that took lists and galleries for empty, so it does not count. */
    private @Nullable Place placeOf(@Nullable String url) {
        List<String> words = url == null ? List.of() : places.get(url, 3);
        return words.size() < 3
                ? null
                : new Place(Long.parseLong(words.get(0)), words.get(1), Long.parseLong(words.get(2)));
    }
}
