package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.base.url.Address;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a family of URLs once a few samples in a row have given no page, and have led to none. It goes on sampling, and one
 * page releases the family. Reading is thread-safe; changes are guarded by the learner's lock.
 */
final class BarrenFamilies {
    /** A new page is credited to the samples that led to it, up to so many links back. */
    private static final int LONGEST_WAY = 8;

    private final Folders folders;
    private final LearnedRules learned;
    /** By family: its {@link Score}. */
    private final Entries scores;
    /** By a sample's URL: whether it is still owed credit, what its link changed, its referrer, and its families. */
    private final Entries samples;

    BarrenFamilies(CommitLog log, LearnedRules learned, Folders folders) {
        this.folders = folders;
        this.learned = learned;
        scores = new Entries(log, "score ");
        samples = new Entries(log, "sample ");
    }

    /** Returns a link's families, the narrowest first. The pages of a series have none: {@link EmptyRuns} judges those. */
    List<Family> of(Link link) {
        Address from = link.from();
        if (from == null || link.hint() == Hint.WANTED) {
            return List.of();
        }
        if (link.url().hasQuery() || link.hint() == Hint.ALTERNATE) {
            return continuesSeries(link) ? List.of() : Family.byParameters(link);
        }
        return from.shape().equals(link.to().shape())
                ? List.of()
                : Stream.concat(folders.familiesOf(link.url()).stream(), Stream.ofNullable(Family.byEnding(link)))
                        .toList();
    }

    /** A filter's page lists no value that the page before it lacked. One step of a calendar or a list leads to the next. */
    private boolean continuesSeries(Link link) {
        List<String> before = link.hasFormOfReferrer() ? sampleOf(link.referrer()) : List.<String>of();
        return !before.isEmpty()
                && !Collections.disjoint(
                        link.changedNames(), List.of(before.get(1).split("&")));
    }

    /** Returns whether a link leads to one view of a real page, such as a tab or a translation. Those do not multiply. */
    boolean isViewOfPage(Link link) {
        if (!link.makesFirstChoice()) {
            return false;
        }
        List<String> page = sampleOf(link.referrer());
        return page.isEmpty() || page.get(0).equals("0");
    }

    boolean isSampled(WebUrl url) {
        return !sampleOf(url.toString()).isEmpty();
    }

    /** Returns the families that decide for a link. One that has given a page speaks for it, whatever wider ones say. */
    Map<Family, Score> scoresOf(List<Family> families) {
        Map<Family, Score> deciding = new LinkedHashMap<>();
        for (Family family : families) {
            Score score = scoreOf(family);
            deciding.put(family, score);
            if (score.pages() > 1 || (score.pages() > 0 && score.barren() == 0)) {
                break;
            }
        }
        return deciding;
    }

    /** Counts a held URL's turn, and returns whether it is to be a sample: for the family that holds it, or one that has had none. */
    boolean takesAsSample(Map<Family, Score> deciding, Family holder) {
        boolean isSample = false;
        for (Map.Entry<Family, Score> each : deciding.entrySet()) {
            if (each.getKey().equals(holder) || each.getValue().barren() == 0) {
                Score score = each.getValue().afterTurn();
                scores.put(each.getKey().name(), score);
                isSample |= score.wantsSample();
            }
        }
        return isSample;
    }

    /** Takes note of a sample. It counts once, though a crash may have it fetched again. */
    void add(Link link, Verdict verdict) {
        List<Family> families = of(link);
        if (!isSampled(link.url())) {
            if (link.url().hasQuery() || verdict != Verdict.NEW_PAGE) {
                samples.put(
                        link.url().toString(),
                        verdict == Verdict.NEW_PAGE ? 0 : 1,
                        "&" + (link.hasFormOfReferrer() ? String.join("&", link.changedNames()) : ""),
                        link.referrer() == null ? "-" : link.referrer(),
                        families.stream()
                                .map(family -> family.patience() + " " + family.name())
                                .collect(Collectors.joining("\n")));
            }
            families.forEach(family -> count(family, verdict, link.list()));
        } else if (!verdict.isBarren()) {
            families.stream()
                    .filter(family -> scoreOf(family).isHeld(family))
                    .forEach(family -> count(family, verdict, link.list()));
        }
    }

    /** Credits the samples by way of which a new page was found. Each earns that once. */
    void credit(@Nullable String referrer) {
        String url = referrer;
        for (int links = 0; url != null && links < LONGEST_WAY; links++) {
            List<String> sample = sampleOf(url);
            if (sample.isEmpty() || sample.get(0).equals("0")) {
                return;
            }
            sample.get(3)
                    .lines()
                    .map(line -> line.split(" ", 2))
                    .forEach(words -> count(new Family(words[1], Integer.parseInt(words[0])), Verdict.NEW_PAGE, 0));
            samples.put(url, 0, sample.get(1), "-", "");
            url = sample.get(2);
        }
    }

    private void count(Family family, Verdict verdict, long list) {
        Score before = scoreOf(family);
        Score after = before.after(verdict, family, list);
        // In this order, so that no crash leaves URLs held by a family that is free.
        if (!after.isHeld(family) && before.isHeld(family)) {
            learned.release(family.name());
        }
        scores.put(family.name(), after);
    }

    private Score scoreOf(Family family) {
        return Score.parse(scores.get(family.name(), 0));
    }

    private List<String> sampleOf(@Nullable String url) {
        return url == null ? List.of() : samples.get(url, 4);
    }
}
