package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.base.url.Address;
import dev.bloomcrawl.base.url.FileTypes;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.core.scope.Switches;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.shard.VouchedUrls;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.HeldFamily;
import dev.bloomcrawl.core.store.HeldUrl;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.Priority;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.pipeline.parse.TextPrint;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Learns from one shard's pages which URLs are worth asking for. It gives each URL its priority, and holds back those that would
 * bring no new page. Three kinds of evidence count: {@link BarrenFamilies}, {@link IdleParameters} and {@link EmptyRuns}. All that it
 * knows is in the store. Thread-safe.
 */
public final class Learner {
    /** Of the URLs that an idle parameter or an empty run would hold back, one in so many is fetched, to test the rule. */
    private static final int SAMPLE = 20;

    private static final String ANY_ORIGIN = "*";

    /**
     * What is to become of a URL.
     *
     * @param finding the rule that holds it
     * @param judged its entry, with the best hint that it had then
     */
    record Hold(SkipReason reason, Finding finding, QueuedUrl judged) {}

    /**
     * A fetched page, as far as it was read for the learner. A page that gives no cause for doubt is not read.
     *
     * @param links there if the gist is
     */
    record Reading(
            @Nullable TextPrint text,
            @Nullable Gist gist,
            @Nullable LinkDigest links) {
        static final Reading NONE = new Reading(null, null, null);
    }

    final Folders folders;
    private final UrlPolicy policy;
    private final CommitLog log;
    private final Store store;
    private final VouchedUrls vouched;
    private final LearnedRules learned;
    private final BarrenFamilies families;
    private final IdleParameters parameters;
    private final EmptyRuns runs;
    private final boolean comparesMainContent;
    /** The origins that have given something other than new pages. The plain URLs of the others cost no look-up. */
    private final Marks doubted;

    private volatile boolean doubtsAny;

    private final Supplier<SeenText> loadSeenText;
    private @Nullable SeenText seenText;
    /** Each look-up is followed by a write that depends on it. */
    private final ReentrantLock lock = new ReentrantLock();

    public Learner(UrlPolicy policy, CommitLog log, Store store, VouchedUrls vouched, long cacheBytes) {
        this.store = store;
        this.vouched = vouched;
        learned = new LearnedRules(log);
        this.policy = policy;
        this.log = log;
        comparesMainContent = policy.settings.dedup().pages() != Settings.PageDedup.OFF;
        folders = new Folders(log, cacheBytes / 2);
        doubted = new Marks(new Entries(log, "doubted "), cacheBytes / 2);
        doubtsAny = doubted.has(ANY_ORIGIN);
        families = new BarrenFamilies(log, learned, folders);
        parameters = new IdleParameters(log, learned, policy.pass, comparesMainContent);
        runs = new EmptyRuns(log, learned, policy.pass);
        loadSeenText = () -> new SeenText(log, store, cacheBytes);
    }

    /** Returns a URL's {@link Priority}, by what is known now. */
    public int priorityOf(QueuedUrl entry) {
        int first = policy.scope.firstMatch(entry.url());
        if (first >= 0 || !isJudged(entry)) {
            return first >= 0 ? first : Priority.USUAL;
        }
        int plain = FileTypes.isDownload(entry.url()) ? Priority.UNTRIED : Priority.USUAL;
        if (isBeyondDoubt(entry)) {
            return plain;
        }
        Link link = Link.of(entry);
        Collection<Score> scores = families.scoresOf(families.of(link)).values();
        if (scores.stream().anyMatch(Score::isDull)) {
            return Priority.LAST;
        }
        boolean isProven = entry.url().hasQuery() && scores.stream().anyMatch(Score::isProven);
        if (entry.hint() != Hint.NONE || (link.isVariant() && !isProven)) {
            return Priority.DOUBTFUL;
        }
        return entry.url().hasQuery() && !isProven ? Priority.UNTRIED : plain;
    }

    /** Judges a held URL again. If it stays held, it is counted with its family anew. */
    public boolean goesOnHolding(HeldUrl held) {
        Hold hold = policy.settings.scope().learn() ? holdOf(held.entry(), false) : null;
        boolean stays = hold != null && hold.reason() == held.reason();
        if (hold != null && stays) {
            log.append(commit -> count(commit, hold));
        }
        return stays;
    }

    /** Records a hold, and adds it to its family's count. */
    void count(Commit commit, Hold hold) {
        vouched.held(commit, fingerprintOf(hold.judged().url()), hold.judged());
        if (hold.reason() == SkipReason.UNPRODUCTIVE) {
            MetadataKey key = MetadataKey.Topic.HELD_FAMILY.of(hold.finding().family());
            commit.put(
                    key,
                    new HeldFamily(
                                    HeldFamily.parse(log.metadata(key)).urls() + 1,
                                    hold.finding().words())
                            .toString());
            commit.totals().add(Totals.Count.SAMPLES_OF_COPIES, hold.finding().isOfCopies() ? 1 : 0);
        }
    }

    /** Says by what rule a held URL is held, in words. */
    public String explain(QueuedUrl entry) {
        Hold hold = holdOf(entry, false);
        return hold == null
                ? "the crawl will fetch it when all else is done, as its rule no longer holds it or its original comes first"
                : hold.finding().family() + ": " + hold.finding().words();
    }

    /**
     * Returns what holds a URL back, or null.
     *
     * @param isItsTurn it may then be taken as a sample
     */
    @Nullable
    Hold holdOf(QueuedUrl entry, boolean isItsTurn) {
        if (!isJudged(entry) || isBeyondDoubt(entry) || policy.scope.firstMatch(entry.url()) >= 0) {
            return null;
        }
        QueuedUrl best = withBestHint(entry);
        if (best.isBeyondGuesses()) {
            return null;
        }
        Link link = Link.of(best);
        boolean isSample = Math.floorMod(fingerprintOf(entry.url()).low(), SAMPLE) == 0;
        lock.lock();
        try {
            // One page's translation or reviews may be missing, and the next one's there.
            boolean isSpared = policy.settings.dedup().pages() != Settings.PageDedup.SKIP && isViewOfPage(link);
            Finding copies = isSample || isSpared ? null : parameters.ruleAgainst(link.to());
            copies = copies != null ? copies : runs.ruleAgainst(link.to(), entry.referrer(), isSample);
            Finding finding = copies != null ? copies : barrenFamilyOf(link, isSpared, isItsTurn);
            if (finding == null) {
                return null;
            }
            if (policy.settings.dedup().pages() != Settings.PageDedup.SKIP
                    || (copies == null && !finding.isOfCopies())) {
                return new Hold(SkipReason.UNPRODUCTIVE, finding, best);
            }
            // The user has asked to skip copies, and gets these back by taking that back.
            learned.add(finding.family(), finding.words());
            return new Hold(SkipReason.DUPLICATE, finding, best);
        } finally {
            lock.unlock();
        }
    }

    /** Returns an entry as if its URL had been found by the best of the ways to it. */
    QueuedUrl withBestHint(QueuedUrl entry) {
        return vouched.withBestHint(fingerprintOf(entry.url()), entry);
    }

    /** A list may link to a page's tab before the page itself does. */
    private boolean isViewOfPage(Link link) {
        if (families.isViewOfPage(link)) {
            return true;
        }
        WebUrl page = link.withoutItsChoice();
        return page != null
                && families.isViewOfPage(link.on(page))
                && (log.isPending(fingerprintOf(page)) || store.isAdmitted(fingerprintOf(page)));
    }

    private Fingerprint fingerprintOf(WebUrl page) {
        return policy.fingerprint(page, QueuedUrl.Kind.PAGE);
    }

    private @Nullable Finding barrenFamilyOf(Link link, boolean isSpared, boolean isItsTurn) {
        if (link.mayTurnPage()) {
            return null;
        }
        Map<Family, Score> deciding = families.scoresOf(families.of(link));
        Map.Entry<Family, Score> widest = null;
        for (Map.Entry<Family, Score> each : deciding.entrySet()) {
            Score score = each.getValue();
            if (isSpared && score.verdict().isGuess()) {
                continue;
            }
            // A value that no fetched URL had may be the name of a page.
            boolean needsKnownValues = score.verdict().isGuess()
                    || each.getKey().isMixed()
                    || (link.hasFormOfReferrer() && link.hint() != Hint.ALTERNATE);
            if (score.isHeld(each.getKey()) && (!needsKnownValues || seenText().containsAll(valuesOf(link.to())))) {
                widest = each;
            }
        }
        return widest == null || (isItsTurn && families.takesAsSample(deciding, widest.getKey()))
                ? null
                : new Finding(
                        widest.getKey().name(),
                        "its samples " + widest.getValue().verdict().words,
                        widest.getValue().verdict() == Verdict.COPY);
    }

    /** Takes note of a page that gives no cause for doubt. */
    void addPlainPage(QueuedUrl entry) {
        if (isDoubted(entry.url())) {
            add(entry, Verdict.NEW_PAGE, Reading.NONE);
        }
    }

    /**
     * Takes note of an answer, and returns what it shows.
     *
     * @param known the verdict, unless that depends on whether its text is new
     */
    Verdict add(QueuedUrl entry, Verdict known, Reading page) {
        Link link = Link.of(entry);
        long[] listed =
                page.links() == null ? new long[0] : new long[] {page.links().listed()};
        lock.lock();
        try {
            Verdict verdict =
                    page.text() == null ? known : verdictOn(link, known == Verdict.NOINDEX, page.text(), listed);
            boolean isNewInRun = known == Verdict.LOGIN
                    || known == Verdict.DATA
                    || known == Verdict.NOTHING_NEW
                    || compare(entry, page);
            if (verdict != Verdict.NEW_PAGE || !isNewInRun) {
                doubted.add(ANY_ORIGIN);
                doubted.add(entry.url().origin());
                doubtsAny = true;
            }
            families.add(link, verdict);

            if (verdict == Verdict.NEW_PAGE && entry.hint() != Hint.AGAIN) {
                families.credit(link.referrer());
            }
            // Last, or a page that a crash has fetched again would be judged by its own text.
            if (page.text() != null) {
                seenText()
                        .addAll(
                                new long[] {page.text().exact()},
                                listed,
                                valuesOf(link.to()),
                                page.text().passages(),
                                page.text().headings(),
                                page.text().phrases());
            } else if (link.url().hasQuery()) {
                seenText().addAll(valuesOf(link.to()));
            }
            return verdict;
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether the page says something new, in the sense of {@link EmptyRuns}. */
    private boolean compare(QueuedUrl entry, Reading page) {
        Gist gist = page.gist();
        LinkDigest links = page.links();
        if (gist != null && links != null && !gist.isEmpty() && gist.isOfMainContent() == comparesMainContent) {
            parameters.learn(Address.of(entry.url()), gist.exact() ^ links.value(), links.passedOn());
        }
        return runs.learn(entry.url(), entry.referrer(), gist);
    }

    private Verdict verdictOn(Link link, boolean isNoindex, TextPrint text, long[] listed) {
        boolean hasNewPassage = text.isCut() || !seenText().containsAll(text.passages());
        if (isNoindex) {
            return hasNewPassage ? Verdict.NEW_PAGE : Verdict.NOINDEX;
        }
        long newPhrases = seenText().countNew(text.phrases());
        if (hasNewPassage || newPhrases > 0 || !seenText().containsAll(text.headings())) {
            // A filtered list names its filters and counts its hits. That is new, but must not earn its family
            // patience.
            boolean isFilteredList = !hasNewPassage
                    && link.isCombination()
                    && seenText().containsAll(valuesOf(link.to()))
                    && (newPhrases == 0
                            || (newPhrases <= 2L * link.to().choices().size()
                                    && !seenText().containsAll(listed)));
            // Nor does the same content in another look, such as its source.
            boolean isOtherLook = link.isVariant()
                    && !link.changes().isEmpty()
                    && link.changes().stream().allMatch(Switches::changesOnlyLooks);
            return isFilteredList || isOtherLook ? Verdict.PLAIN : Verdict.NEW_PAGE;
        }
        Verdict repeats = !text.isEmpty() && seenText().containsAll(new long[] {text.exact()})
                ? Verdict.COPY
                : Verdict.NOTHING_NEW;
        if (!link.url().hasQuery()) {
            // A page of links alone repeats nothing.
            return text.phrases().length + text.headings().length + text.passages().length == 0
                    ? Verdict.NEW_PAGE
                    : repeats;
        }
        if (SignedInScope.namesLogin(WebUrl.restore(link.to().path()))) {
            return Verdict.LOGIN;
        }
        return link.isVariant() ? repeats : Verdict.PLAIN;
    }

    /** A seed, a URL in a redirect, and what a page embeds are never put off or held. */
    private static boolean isJudged(QueuedUrl entry) {
        return entry.kind() == QueuedUrl.Kind.PAGE && !entry.isBeyondGuesses();
    }

    private boolean isBeyondDoubt(QueuedUrl entry) {
        return entry.hint() == Hint.NONE && !entry.url().hasQuery() && !isDoubted(entry.url());
    }

    private boolean isDoubted(WebUrl url) {
        return doubtsAny && doubted.has(url.origin());
    }

    /**
     * Returns a hash for each word of a URL's path, each value that it chooses, and each part of a list of values. A preference
     * means the same on any path.
     */
    private static long[] valuesOf(Address url) {
        String path = Family.pathShape(url);
        Stream<String> words = Stream.of(
                        url.path().substring(url.origin().length()).split("/"))
                .map(word -> url.origin() + "/" + word);
        Stream<String> values = url.choices().stream()
                .flatMap(each -> Stream.of(Address.valueOf(each).split("[,|]"))
                        .map(value -> (Switches.isChoice(each) ? url.origin() : path) + "?" + Address.nameOf(each) + "="
                                + value));
        return Stream.concat(words, values).mapToLong(Hashes::of).toArray();
    }

    private SeenText seenText() {
        if (seenText == null) {
            seenText = loadSeenText.get();
        }
        return seenText;
    }
}
