package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.core.shard.Shard;
import dev.bloomcrawl.core.store.Priority;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.feature.learn.Learner.Reading;
import dev.bloomcrawl.pipeline.LinkStep;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Outcome;
import dev.bloomcrawl.pipeline.Step;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import dev.bloomcrawl.pipeline.parse.TextPrint;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows the {@link Learner} each answer, and asks it about each URL whose turn has come. */
public final class LearnStep implements Step {
    private static final Logger LOG = LoggerFactory.getLogger(LearnStep.class);

    /** A series without end gets deep. Nearer to the seeds, the pages of a series are not read. */
    private static final int DEEP = 12;

    /** The run says that it is mostly machinery once this many URLs were. */
    private static final int WORTH_A_WARNING = 100;

    private final Learner learner;
    private final Shard shard;
    private final boolean holds;
    private final AtomicLong pages = new AtomicLong();
    private final AtomicLong useless = new AtomicLong();
    private final AtomicBoolean warned = new AtomicBoolean();

    public LearnStep(Settings settings, Learner learner, Shard shard) {
        this.holds = settings.scope().learn();
        this.learner = learner;
        this.shard = shard;
    }

    @Override
    public @Nullable Outcome beforeRequest(QueuedUrl entry) {
        if (entry.notBefore() > 0) {
            return null;
        }
        // It is put off first, so that the pages which come before it can still speak for its family.
        if (entry.priority() >= Priority.USUAL && learner.priorityOf(entry) > entry.priority()) {
            return new Outcome.Postpone();
        }
        Learner.Hold hold = holds ? learner.holdOf(entry, true) : null;
        if (hold == null) {
            return null;
        }
        countUseless();
        return new Outcome.Hold(hold.reason(), commit -> learner.count(commit, hold));
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        // A folder has an end, and its files cost nothing.
        if (visit.own && visit.entry.kind() == Kind.PAGE && !visit.response.isLocal()) {
            Verdict verdict =
                    visit.page().has(Field.LOCATION) ? onRedirect(visit) : visit.isGoodPage() ? onPage(visit) : null;
            if (verdict != null && verdict.isBarren()) {
                countUseless();
            } else {
                pages.incrementAndGet();
            }
        }
        return Next.proceed(visit);
    }

    /** A redirect to a new URL is judged by the page at its end. */
    private @Nullable Verdict onRedirect(Visit visit) {
        QueuedUrl entry = visit.entry;
        WebUrl target = WebUrl.restore(visit.page().text(Field.LOCATION));
        if (entry.depth() == 0 || !entry.chain().isEmpty()) {
            return null;
        }
        if (SignedInScope.namesLogin(target) && !SignedInScope.namesLogin(entry.url())) {
            return learner.add(entry, Verdict.LOGIN, Reading.NONE);
        }
        return entry.url().hasQuery() && shard.seen.contains(visit.policy.fingerprint(target, Kind.PAGE))
                ? learner.add(entry, Verdict.NOTHING_NEW, Reading.NONE)
                : null;
    }

    private @Nullable Verdict onPage(Visit visit) {
        // An alternate that a page also links to is a file for people too.
        QueuedUrl entry = visit.entry.hint() == Hint.ALTERNATE ? learner.withBestHint(visit.entry) : visit.entry;
        HtmlPage html = visit.html();
        // XML may hold HTML, and be read as a page for that.
        boolean isServedAsPage =
                String.valueOf(visit.page().get(Field.CONTENT_TYPE)).contains("html");
        if (!isServedAsPage && entry.hint() == Hint.ALTERNATE) {
            return learner.add(entry, Verdict.DATA, Reading.NONE);
        }
        if (!isServedAsPage && visit.before != null && visit.get(Gist.OF_MAIN_CONTENT) == null) {
            // An earlier pass has judged it, and knew how it was linked.
            return null;
        }
        // A site that is noindex throughout, as a draft is, says nothing by it.
        boolean isNoindex = html != null && visit.page().noindex() && learner.folders.hasAnyPage(entry.url());
        Reading reading = read(visit, html, isNoindex);
        Verdict verdict = Verdict.NEW_PAGE;
        if (reading.gist() == null && !entry.url().hasQuery()) {
            learner.addPlainPage(entry);
        } else {
            verdict = learner.add(entry, isNoindex && reading.text() != null ? Verdict.NOINDEX : verdict, reading);
        }
        if (!visit.page().noindex() && !verdict.isBarren()) {
            learner.folders.addPage(entry.url());
        }
        return verdict;
    }

    /** Reads a page that may be machinery, or that others will be compared with. The text of a shell says nothing of its content. */
    private static Reading read(Visit visit, @Nullable HtmlPage html, boolean isNoindex) {
        QueuedUrl entry = visit.entry;
        boolean inDoubt = isNoindex
                || entry.url().hasQuery()
                || visit.get(LinkStep.LINKS_TO_QUERIES) != null
                || isDeepInSeries(entry);
        TextPrint text = inDoubt
                        && html != null
                        && !visit.page().isTruncated()
                        && (visit.rendered() != null || !html.looksLikeShell())
                ? html.textPrint()
                : null;
        Gist gist = visit.get(Gist.OF_MAIN_CONTENT);
        if (text == null && gist == null) {
            return Reading.NONE;
        }
        LinkDigest links = new LinkDigest(entry.url());
        visit.forEachLink(links);
        return new Reading(text, gist == null && text != null ? Gist.of(entry.url(), text, links) : gist, links);
    }

    private static boolean isDeepInSeries(QueuedUrl entry) {
        return entry.depth() >= DEEP && entry.url().path().chars().anyMatch(Character::isDigit);
    }

    private void countUseless() {
        long count = useless.incrementAndGet();
        if (count >= WORTH_A_WARNING && count > pages.get() && !warned.getAndSet(true)) {
            LOG.warn(
                    "most of this crawl's URLs bring no new page ({} of {} so far); {}",
                    count,
                    count + pages.get(),
                    holds
                            ? "scope.learn holds their families back, and the summary will name them"
                            : "scope.learn=true would hold their families back");
        }
    }
}
