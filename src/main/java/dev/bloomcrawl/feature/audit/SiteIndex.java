package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.feature.audit.Destination.Verdict;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageAudit;
import dev.bloomcrawl.pipeline.page.PageRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Knows how each URL of a crawl answered, and so where any link ends. It is on disk, behind a cache. For one thread. */
public final class SiteIndex {
    private static final int MOST_REDIRECTS = 25;
    private static final long CACHE_BYTES = 32 << 20;

    /** With these an outward host turns robots away. 999 is no standard status, but large sites use it so. */
    private static final Set<Integer> TURNS_AWAY = Set.of(401, 403, 407, 429, 999);

    /** What a URL gave. */
    public static final class Answer {
        public final int number;
        final int status;
        final boolean noindex;

        /** Its line names all its links. */
        final boolean listsLinks;

        private final String error;
        private final boolean challenge;
        private final String location;
        private final boolean idsKnown;
        private final Set<String> ids;

        private Answer(List<String> row) {
            number = Integer.parseInt(row.get(0));
            status = Integer.parseInt(row.get(1));
            error = row.get(2);
            challenge = Boolean.parseBoolean(row.get(3));
            location = row.get(4);
            noindex = Boolean.parseBoolean(row.get(5));
            listsLinks = Boolean.parseBoolean(row.get(6));
            idsKnown = Boolean.parseBoolean(row.get(7));
            ids = new HashSet<>(row.subList(8, row.size()));
        }

        /** Returns false only if all its ids are known, and none is this one. */
        boolean mayHaveId(String id) {
            return !idsKnown || ids.contains(id);
        }
    }

    private final CrawlRecords records;
    private final Names names;
    private final TextTable answers;
    private final TextTable held;
    private final LruCache<Destination> destinations = new LruCache<>(CACHE_BYTES);
    private int size;

    SiteIndex(CrawlRecords records, ScratchTable table, Names names) throws IOException {
        this.records = records;
        this.names = names;
        answers = new TextTable(table, "answer");
        held = new TextTable(table, "held");
        records.forEachPage((line, history) -> add(line));
        records.store.forEachHeld(url -> held.put(url.fingerprint().hex(), url.reason()));
    }

    /** Returns the number of URLs that have a line. */
    public int size() {
        return size;
    }

    /** Returns a URL's place among them, or -1 if it has no line. */
    public int numberOf(String url) {
        Answer answer = answerOf(url);
        return answer == null ? -1 : answer.number;
    }

    @Nullable
    Answer answerOf(String url) {
        List<String> row = answers.get(records.fingerprint(url).hex());
        return row == null ? null : new Answer(row);
    }

    boolean isOnSite(String url) {
        return records.policy.scope.reaches(WebUrl.restore(url).host());
    }

    Destination follow(String url) {
        Destination known = destinations.get(url);
        if (known == null) {
            known = trace(url);
            destinations.put(
                    url,
                    known,
                    500L
                            + 2L * url.length()
                            + (known.page() == null
                                    ? 0
                                    : 120L * known.page().ids.size()));
        }
        return known;
    }

    private void add(PageRecord line) {
        PageAudit audit = line.audit();
        // Scripts can make ids, and a page that forwards may pass the fragment on.
        boolean idsKnown = audit != null && line.isHtml() && !line.isTruncated() && !audit.shell() && !audit.forwards();
        List<Object> row = new ArrayList<>(List.of(
                size++,
                line.status(),
                line.error() == null ? "" : line.outcome(),
                line.challenge(),
                Objects.requireNonNullElse(line.location(), ""),
                line.noindex(),
                (audit != null || line.has(Field.LINKS)) && !line.isTruncated(),
                idsKnown));
        row.addAll(audit == null ? List.of() : audit.ids());
        answers.put(records.fingerprint(line.url()).hex(), row.toArray());
    }

    private Destination trace(String first) {
        List<Fingerprint> visited = new ArrayList<>();
        String url = first;
        String fragment = null;
        int redirects = 0;
        while (true) {
            Answer answer = answerOf(url);
            if (answer == null) {
                return unasked(url, redirects);
            }
            Fingerprint fingerprint = records.fingerprint(url);
            int status = answer.status;
            String location = answer.location;
            int earlier = visited.indexOf(fingerprint);
            if (earlier >= 0 || visited.size() > MOST_REDIRECTS) {
                String second = records.store.metadata(Topic.SECOND_ANSWER.of(fingerprint.hex()));
                if (second == null || earlier != visited.lastIndexOf(fingerprint) || earlier < 0) {
                    return new Destination(
                            Verdict.BROKEN, url, redirects, status, "the redirects go round in a circle", answer, null);
                }
                status = Integer.parseInt(second.split(" ", 2)[0]);
                location = second.split(" ", 2)[1];
                redirects = earlier;
            }
            if (location.isEmpty() || !answer.error.isEmpty()) {
                return answered(url, redirects, status, answer, fragment);
            }
            visited.add(fingerprint);
            fragment = answer.ids.stream().findAny().orElse(fragment);
            redirects += names.isInFolder(url) ? 0 : 1;
            url = location;
        }
    }

    private Destination answered(String url, int redirects, int status, Answer answer, @Nullable String fragment) {
        Verdict verdict = Verdict.GOOD;
        String problem = "";
        if (answer.challenge || status == 429 || (TURNS_AWAY.contains(status) && !isOnSite(url))) {
            verdict = Verdict.UNVERIFIED;
            problem = answer.challenge
                    ? "a bot check answered in its place"
                    : "HTTP " + status + ", which turns robots away";
        } else if (status >= 400 || !answer.error.isEmpty()) {
            verdict = Verdict.BROKEN;
            problem = names.problem(url, status, answer.error.isEmpty() ? "HTTP " + status : answer.error);
        }
        return new Destination(verdict, url, redirects, status, problem, answer, fragment);
    }

    private Destination unasked(String url, int redirects) {
        WebUrl target = WebUrl.restore(url);
        Fingerprint fingerprint = records.fingerprint(url);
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
                case ROBOTS -> isOnSite(url) ? Verdict.CLOSED : Verdict.UNVERIFIED;
                case DEPTH -> admitted ? Verdict.LEFT_OUT : isOnSite(url) ? Verdict.TOO_DEEP : Verdict.OUTWARD;
                case SCOPE, PREDICATE -> Verdict.OUTWARD;
                case TRAP, TOO_LONG, COSTLY_PATTERN -> Verdict.UNVERIFIED;
                case EXCLUDED, NOT_INCLUDED, DUPLICATE, UNSAFE -> Verdict.LEFT_OUT;
                case UNPRODUCTIVE -> Verdict.HELD;
                case NOFOLLOW -> admitted ? Verdict.LEFT_OUT : Verdict.CLOSED;
            };
        } else if (!admitted) {
            problem = "its page tells robots not to follow its links";
            verdict = Verdict.CLOSED;
        } else if (parked != null) {
            boolean dead = records.store.metadata(Topic.SILENT.of(target.origin())) != null;
            problem = "the host is parked: " + parked;
            verdict = dead ? Verdict.BROKEN : Verdict.UNVERIFIED;
        } else {
            problem = "it is still queued";
            verdict = Verdict.LEFT_OUT;
        }
        return new Destination(verdict, url, redirects, 0, problem, null, null);
    }
}
