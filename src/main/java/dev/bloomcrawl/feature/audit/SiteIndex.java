package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.feature.audit.Answers.Answer;
import dev.bloomcrawl.feature.audit.Destination.Hop;
import dev.bloomcrawl.feature.audit.Destination.Verdict;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.FolderSite;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.pipeline.page.PageCodec.Detail;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Knows how each URL of a crawl answered, and so where any link ends. For one thread. */
public final class SiteIndex {
    private static final int MOST_REDIRECTS = 25;
    private static final int CACHED = 1 << 15;
    private static final int LONGEST_CACHED = 300;

    /** With these an outward host turns robots away. 999 is no standard status, but large sites use it so. */
    private static final Set<Integer> TURNS_AWAY = Set.of(401, 403, 407, 429, 999);

    private final CrawlRecords records;
    private final Names names;
    private final Answers answers;
    private final TextTable held;

    /** No host is the user's own, as in a list of any URLs. */
    private final boolean allAreOutward;

    /** By a hash of the URL: one that was followed lately, and where it ends. Most links are in a site's menus. */
    private final String[] recentUrls = new String[CACHED];

    private final Destination[] recentEnds = new Destination[CACHED];

    SiteIndex(CrawlRecords records, ScratchTable table, Names names, boolean allAreOutward) {
        this.records = records;
        this.names = names;
        this.allAreOutward = allAreOutward;
        answers = new Answers(table, records.status().totals().get(Count.ADMITTED));
        held = new TextTable(table, "held");
        records.forEachPage(Detail.WITHOUT_LINKS, line -> answers.add(records.fingerprint(line.url()), line));
        records.store.forEachHeld(url -> held.put(url.fingerprint().hex(), url.reason()));
    }

    /** Returns the number of URLs that have a line. */
    public int size() {
        return answers.size();
    }

    /** Returns a URL's place among them, or -1 if it has no line. */
    public int numberOf(String url) {
        Answer answer = answerOf(url);
        return answer == null ? -1 : answer.number();
    }

    @Nullable
    Answer answerOf(String url) {
        return answers.of(records.fingerprint(url));
    }

    boolean mayHaveId(Answer page, String id) {
        return answers.mayHaveId(page, id);
    }

    boolean isOnSite(String url) {
        return !allAreOutward
                && records.policy.scope.reaches(WebUrl.restore(url).host());
    }

    Destination follow(String url) {
        int slot = (url.hashCode() * 0x9e3779b9) >>> Integer.numberOfLeadingZeros(CACHED - 1);
        if (url.equals(recentUrls[slot])) {
            return recentEnds[slot];
        }
        Destination end = trace(url);
        if (url.length() <= LONGEST_CACHED && end.redirects() <= 1) {
            recentUrls[slot] = url;
            recentEnds[slot] = end;
        }
        return end;
    }

    private Destination trace(String first) {
        List<Fingerprint> visited = new ArrayList<>(0);
        List<Hop> hops = new ArrayList<>(0);
        String url = first;
        String fragment = null;
        while (true) {
            Fingerprint fingerprint = records.fingerprint(url);
            Answer answer = answers.of(fingerprint);
            if (answer == null) {
                return unasked(url, fingerprint, hops);
            }
            int status = answer.status();
            String location = answer.location();
            int earlier = visited.indexOf(fingerprint);
            if (earlier >= 0 || visited.size() > MOST_REDIRECTS) {
                String second = records.store.metadata(Topic.SECOND_ANSWER.of(fingerprint.hex()));
                if (second == null || earlier != visited.lastIndexOf(fingerprint) || earlier < 0) {
                    return new Destination(
                            Verdict.BROKEN, url, hops, status, "the redirects go round in a circle", answer, null);
                }
                status = Integer.parseInt(second.split(" ", 2)[0]);
                location = second.split(" ", 2)[1];
                hops.subList(Math.min(earlier, hops.size()), hops.size()).clear();
            }
            if (location.isEmpty() || !answer.error().isEmpty()) {
                return answered(url, hops, status, answer, fragment);
            }
            visited.add(fingerprint);
            fragment = answer.fragment().isEmpty() ? fragment : answer.fragment();
            if (status != FolderSite.OTHER_SPELLING || !names.isInFolder(url)) {
                hops.add(new Hop(status, location));
            }
            url = location;
        }
    }

    private Destination answered(String url, List<Hop> hops, int status, Answer answer, @Nullable String fragment) {
        Verdict verdict = Verdict.GOOD;
        String problem = "";
        if (answer.challenge() || status == 429 || (TURNS_AWAY.contains(status) && !isOnSite(url))) {
            verdict = Verdict.UNVERIFIED;
            problem = answer.challenge()
                    ? "a bot check answered in its place"
                    : "HTTP " + status + ", which turns robots away";
        } else if (Failure.lacksOnlyAnIntermediate(answer.error())) {
            verdict = Verdict.UNVERIFIED;
            problem = answer.error();
        } else if (status >= 400 || !answer.error().isEmpty()) {
            verdict = Verdict.BROKEN;
            problem = names.problem(url, status, answer.error().isEmpty() ? "HTTP " + status : answer.error());
        }
        return new Destination(verdict, url, hops, status, problem, answer, fragment);
    }

    private Destination unasked(String url, Fingerprint fingerprint, List<Hop> hops) {
        WebUrl target = WebUrl.restore(url);
        boolean admitted = records.store.isAdmitted(fingerprint);
        List<String> rule = held.get(fingerprint.hex());
        SkipReason reason = rule != null
                ? SkipReason.valueOf(rule.get(0))
                : admitted ? null : records.policy.refusal(QueuedUrl.of(target, Kind.PAGE, 1, null));
        String parked = records.store.metadata(Topic.PARKED.of(target.origin()));
        Verdict verdict;
        String problem;
        if (reason != null) {
            problem = "it is " + reason.description();
            verdict = switch (reason) {
                case ROBOTS -> isOnSite(url) || allAreOutward ? Verdict.CLOSED : Verdict.UNVERIFIED;
                case DEPTH -> admitted ? Verdict.LEFT_OUT : isOnSite(url) ? Verdict.TOO_DEEP : Verdict.OUTWARD;
                case SCOPE, PREDICATE -> Verdict.OUTWARD;
                case TRAP, TOO_LONG, COSTLY_PATTERN -> Verdict.UNVERIFIED;
                case EXCLUDED, NOT_INCLUDED, DUPLICATE, UNSAFE, OFFLINE -> Verdict.LEFT_OUT;
                case UNPRODUCTIVE -> Verdict.HELD;
                case NOFOLLOW -> admitted ? Verdict.LEFT_OUT : Verdict.CLOSED;
            };
        } else if (!admitted) {
            problem = "its page tells robots not to follow its links";
            verdict = Verdict.CLOSED;
        } else if (parked != null) {
            boolean dead = records.store.metadata(Topic.SILENT.of(target.origin())) != null;
            problem = "the host is parked: " + parked;
            verdict = dead && !Failure.lacksOnlyAnIntermediate(parked) ? Verdict.BROKEN : Verdict.UNVERIFIED;
        } else {
            problem = "it is still queued";
            verdict = Verdict.LEFT_OUT;
        }
        return Destination.unasked(verdict, url, hops, problem);
    }
}
