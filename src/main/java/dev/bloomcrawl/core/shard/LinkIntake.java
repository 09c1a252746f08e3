package dev.bloomcrawl.core.shard;

import dev.bloomcrawl.base.url.FileTypes;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.NofollowHolds;
import dev.bloomcrawl.core.frontier.RecentFingerprints;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.core.store.HeldUrl;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.core.store.Store;
import dev.bloomcrawl.core.store.Totals;
import dev.bloomcrawl.filter.KeyBatch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what happens to each link that is found. It drops those that were seen, applies the scope and the other
 * rules, and admits the rest to the shard. Thread-safe.
 */
public final class LinkIntake {
    private static final Logger LOG = LoggerFactory.getLogger(LinkIntake.class);
    private static final int BATCH = 64;

    /** A commit may take only the first of a page's links. With {@code scope.first}, this many are put in its order beforehand. */
    private static final int ORDERED_BATCH = 4096;

    private final UrlPolicy policy;
    private final Shard shard;
    private final LinkFilter linkFilter;
    private final SitemapOrphanTracker listed;
    private final EmbeddedPageTracker embedded;

    /** The URLs that were held lately, so that each further link to one costs no write. */
    private final RecentFingerprints held = new RecentFingerprints(1 << 14);

    public LinkIntake(UrlPolicy policy, Shard shard, LinkFilter linkFilter) {
        this.linkFilter = linkFilter;
        this.policy = policy;
        this.shard = shard;
        this.listed = new SitemapOrphanTracker(shard.log, shard.store, SitemapOrphanTracker.ROOM);
        this.embedded = new EmbeddedPageTracker(shard);
    }

    /** Starts on the links of one document. */
    public Links linksOf(WebUrl referrer, Kind kind, int depth) {
        return new Links(referrer, kind, depth, false);
    }

    /** Starts on the pages of a sitemap. */
    public Links listedIn(WebUrl sitemap) {
        return new Links(sitemap, Kind.PAGE, 1, true);
    }

    /** Offers a single URL, and returns the rule that kept it out, if one did. */
    public @Nullable SkipReason offer(QueuedUrl entry) {
        Fingerprint fingerprint = policy.fingerprint(entry.url(), entry.kind());
        SkipReason refusal = refusal(entry);
        if (refusal == null) {
            admit(fingerprint, entry);
        } else if (!shard.seen.contains(fingerprint)) {
            hold(fingerprint, entry, refusal);
            shard.log.append(commit -> commit.totals().skip(refusal, 1));
        }
        return refusal;
    }

    /** Admits a URL that has passed the rules, here or in another shard, and returns whether it was new. */
    public boolean admit(Fingerprint fingerprint, QueuedUrl entry) {
        if (shard.admit(fingerprint, entry)) {
            return true;
        }
        String referrer = entry.referrer();
        if (referrer != null && listed.mayCare(fingerprint)) {
            listed.linked(fingerprint, referrer);
        }
        if (entry.kind() == Kind.PAGE && embedded.mayCare(fingerprint)) {
            embedded.linked(fingerprint, entry);
        }
        return false;
    }

    /** Returns whether a seed would change what becomes of a URL that the crawl knows. */
    public static boolean gainsAsSeed(Store store, Fingerprint url) {
        return VouchedUrls.isOpenToGuesses(store, url) || EmbeddedPageTracker.isOnlyEmbedded(store, url);
    }

    /** Returns whether the links of a page that was queued as an image or a script may be followed. */
    public boolean mayFollowEmbedded(Fingerprint page) {
        return embedded.mayFollow(page);
    }

    /** Returns whether a program judges links. Its rule is not saved, so it may differ in every run. */
    public boolean hasPredicate() {
        return linkFilter.judgesLinks();
    }

    /** Returns what keeps a URL from being admitted, or null if nothing does. */
    public @Nullable SkipReason refusal(QueuedUrl entry) {
        return orPredicate(policy.refusal(entry), entry);
    }

    private @Nullable SkipReason orPredicate(@Nullable SkipReason refusal, QueuedUrl entry) {
        return refusal != null || linkFilter.accepts(entry) ? refusal : SkipReason.PREDICATE;
    }

    /** Only one of the ways to a held URL is stored. So it is stored as a plain link, unless it is wanted. */
    private QueuedUrl toHold(Fingerprint fingerprint, QueuedUrl entry) {
        if (entry.kind() == Kind.PAGE && entry.isBeyondGuesses()) {
            shard.vouched.foundAgain(fingerprint, entry);
            return entry;
        }
        return entry.withHint(Hint.NONE);
    }

    private void hold(Fingerprint fingerprint, QueuedUrl link, SkipReason refusal) {
        if (!isWorthHolding(link, refusal)) {
            return;
        }
        QueuedUrl entry = toHold(fingerprint, link);
        if (!held.contains(fingerprint)) {
            shard.log.append(commit -> commit.hold(new HeldUrl(refusal, fingerprint, false, entry)));
            if (refusal == SkipReason.COSTLY_PATTERN) {
                LOG.warn(
                        "a link is held back, as {}: {}",
                        policy.scope.patternsBehind(refusal, entry.url()),
                        entry.url());
            }
            // The cache is updated last. A page that finds the URL there is then committed after the write above.
            held.add(fingerprint);
        }
    }

    /** Storing every link out of scope would store the whole web. A seed and its redirects are always stored. */
    private static boolean isWorthHolding(QueuedUrl entry, SkipReason refusal) {
        return refusal.holdsEveryUrl() || (entry.depth() == 0 && refusal != SkipReason.TOO_LONG);
    }

    private record Found(WebUrl url, Fingerprint fingerprint, Hint hint) {}

    /** The links of one document, offered in batches by one thread. All are in the log once {@link #flush} returns. */
    public final class Links implements Consumer<WebUrl> {
        private final WebUrl referrer;
        private final boolean inSitemap;
        private final Kind kind;
        private final int depth;
        private final boolean isOrdered = !policy.settings.scope().first().isEmpty();
        private final List<Found> batch = new ArrayList<>();
        private final Map<SkipReason, Integer> skipped = new EnumMap<>(SkipReason.class);
        private int duplicates;

        private Links(WebUrl referrer, Kind kind, int depth, boolean inSitemap) {
            this.inSitemap = inSitemap;
            this.referrer = referrer;
            this.kind = kind;
            this.depth = depth;
        }

        @Override
        public void accept(WebUrl url) {
            accept(url, inSitemap ? Hint.WANTED : Hint.NONE);
        }

        public void accept(WebUrl url, Hint hint) {
            // Each page repeats its site's links to other sites.
            if (kind == Kind.PAGE && !url.hasOriginOf(referrer) && policy.isPlainlyOutward(url)) {
                skipped.merge(SkipReason.SCOPE, 1, Integer::sum);
                return;
            }
            // Links in a row often differ only in their fragments.
            Found last = batch.isEmpty() ? null : batch.get(batch.size() - 1);
            Fingerprint fingerprint =
                    last != null && url.equals(last.url()) ? last.fingerprint() : policy.fingerprint(url, kind);
            if (shard.seen.isRecent(fingerprint)) {
                duplicate(fingerprint, url, hint);
            } else {
                batch.add(new Found(url, fingerprint, hint));
            }
            if (batch.size() == (isOrdered ? ORDERED_BATCH : BATCH)) {
                flush();
                shard.log.awaitRoom();
            }
        }

        /** Counts a plain link, and returns true, if its URL is known and nothing more is to be done about a link to it. */
        public boolean countIfKnown(Fingerprint url) {
            boolean isSettled = shard.seen.isRecent(url)
                    && !listed.mayCare(url)
                    && !embedded.mayCare(url)
                    && !shard.vouched.mayCare(url)
                    && !shard.promotions.isBetter(url, Hint.NONE);
            duplicates += isSettled ? 1 : 0;
            return isSettled;
        }

        /** Holds back a link that its page marks as an action, unless another rule keeps it out or it is known. */
        public void holdAsUnsafe(WebUrl url) {
            Fingerprint fingerprint = policy.fingerprint(url, kind);
            QueuedUrl entry = QueuedUrl.of(url, kind, depth, referrer.toString());
            if (!shard.seen.contains(fingerprint)) {
                SkipReason refusal = policy.refusal(entry);
                SkipReason reason = refusal == null || refusal == SkipReason.DEPTH ? SkipReason.UNSAFE : refusal;
                hold(fingerprint, entry, reason);
                skipped.merge(reason, 1, Integer::sum);
            }
        }

        /** Holds back a link of a page that says nofollow, unless another rule keeps it out or it is known. */
        public void holdAsNofollow(WebUrl url, Hint hint) {
            Fingerprint fingerprint = policy.fingerprint(url, kind);
            QueuedUrl entry =
                    QueuedUrl.of(url, kind, depth, referrer.toString()).withHint(hint);
            if (shard.seen.contains(fingerprint)) {
                return;
            }
            SkipReason refusal = refusal(entry);
            if (refusal == null || refusal.holdsEveryUrl()) {
                NofollowHolds.hold(shard.log, fingerprint, toHold(fingerprint, entry));
                shard.log.awaitRoom();
            }
        }

        public void flush() {
            if (batch.isEmpty()) {
                return;
            }
            if (isOrdered) {
                Map<WebUrl, Integer> ranks = new HashMap<>();
                batch.forEach(link -> ranks.put(link.url(), policy.scope.firstMatch(link.url())));
                // No match is -1, which is the largest number without its sign.
                batch.sort(Comparator.comparing(link -> ranks.get(link.url()), Integer::compareUnsigned));
            }
            KeyBatch keys = new KeyBatch(batch.size());
            batch.forEach(link ->
                    keys.addHash(link.fingerprint().high(), link.fingerprint().low()));
            shard.seen.screen(keys);
            for (int i = 0; i < batch.size(); i++) {
                Found link = batch.get(i);
                boolean isSeen = keys.answer(i) && shard.owns(link.url()) && shard.seen.confirm(link.fingerprint());
                if (isSeen || !offer(link)) {
                    duplicate(link.fingerprint(), link.url(), link.hint());
                }
            }
            batch.clear();
        }

        /** Returns false if it turns out to be known. */
        private boolean offer(Found link) {
            QueuedUrl entry =
                    QueuedUrl.of(link.url(), kind, depth, referrer.toString()).withHint(link.hint());
            SkipReason refusal = inSitemap ? orPredicate(policy.refusalAsPage(entry), entry) : refusal(entry);
            if (refusal == null) {
                return admitAndTrack(link.fingerprint(), entry);
            }
            hold(link.fingerprint(), entry, refusal);
            skipped.merge(refusal, 1, Integer::sum);
            return true;
        }

        private boolean admitAndTrack(Fingerprint fingerprint, QueuedUrl entry) {
            boolean mayBePage =
                    kind == Kind.ASSET && !FileTypes.isEmbedded(entry.url()) && policy.refusalAsPage(entry) == null;
            if (!(inSitemap || mayBePage) || !shard.owns(entry.url())) {
                return shard.admit(fingerprint, entry);
            }
            return shard.seen.admit(fingerprint, commit -> {
                shard.enqueue(commit, entry);
                if (inSitemap) {
                    listed.listed(commit, fingerprint);
                    shard.shortcuts.admitted(commit, fingerprint, entry);
                } else {
                    embedded.embedded(commit, fingerprint);
                }
            });
        }

        private void duplicate(Fingerprint fingerprint, WebUrl url, Hint hint) {
            duplicates++;
            shard.vouched.foundAgain(fingerprint, kind, hint);
            if (kind == Kind.PAGE && shard.promotions.isBetter(fingerprint, hint)) {
                QueuedUrl better =
                        QueuedUrl.of(url, kind, depth, referrer.toString()).withHint(hint);
                // Under a depth limit, the first link's depth must stand.
                if (!shard.levelByLevel && refusal(better) == null) {
                    shard.promotions.promote(fingerprint, better);
                }
            }
            if (kind == Kind.PAGE && embedded.mayCare(fingerprint)) {
                embedded.linked(fingerprint, QueuedUrl.of(url, kind, depth, referrer.toString()));
            }
            if (inSitemap && policy.settings.output().audit()) {
                shard.log.put(Topic.ALSO_LISTED.of(fingerprint.hex()), referrer.toString());
            }
            if (!inSitemap
                    && listed.mayCare(fingerprint)
                    && !fingerprint.equals(policy.fingerprint(referrer, Kind.PAGE))) {
                listed.linked(fingerprint, referrer.toString());
            }
        }

        /** Counts what was not admitted. Call it in the commit that ends the document, so a refetch cannot count twice. */
        public void addTo(Totals totals) {
            totals.add(Totals.Count.DUPLICATES, duplicates);
            skipped.forEach(totals::skip);
        }
    }
}
