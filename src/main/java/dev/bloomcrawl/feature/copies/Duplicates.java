package dev.bloomcrawl.feature.copies;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.core.store.QueuedUrl;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Marks the copies among one shard's pages and, for {@code dedup.pages: skip}, holds back URLs that would give more. Thread-safe. */
public final class Duplicates {
    /** Of the URLs that a rule would hold back, one in so many is fetched all the same, to test the rule. */
    private static final int SAMPLE = 20;

    private final boolean skips;
    private final Originals originals;
    private final IdleParameters parameters;
    private final EmptyRuns runs;
    private final long pass;

    /** By URL: the latest pass in which it waited for its original. */
    private final Entries waits;

    /** Each look-up is followed by a write that depends on it. */
    private final ReentrantLock lock = new ReentrantLock();

    public Duplicates(Settings.PageDedup mode, CommitLog log, long pass) {
        LearnedRules learned = new LearnedRules(log);
        skips = mode == Settings.PageDedup.SKIP;
        originals = new Originals(log);
        parameters = new IdleParameters(log, learned, pass);
        runs = new EmptyRuns(log, learned, pass);
        waits = new Entries(log, "wait ");
        this.pass = pass;
    }

    /**
     * Takes note of a good page, and returns the URL of its original if it is a copy.
     *
     * @param links all of the page's links. Without them nothing is learned about parameters
     */
    public @Nullable String add(QueuedUrl entry, PagePrint page, Indexing indexing, @Nullable LinkDigest links) {
        long digest = links == null ? 0 : page.exact() ^ links.value();
        Set<String> passedOn = links == null ? Set.of() : links.passedOn();
        lock.lock();
        try {
            if (skips) {
                runs.learn(entry.url(), entry.referrer(), page);
            }
            if (page.isEmpty()) {
                originals.remove(entry.url().toString());
                return null;
            }
            if (skips && links != null) {
                parameters.learn(Address.of(entry.url()), digest, passedOn);
            }
            return originals.findOrAdd(entry.url().toString(), page.content(), indexing);
        } finally {
            lock.unlock();
        }
    }

    /**
     * Lets a copy wait until the crawl is idle, and returns false if it has done so in this pass. A URL waits only once,
     * as a rule may keep its original from ever being fetched.
     */
    public boolean startWaiting(WebUrl url) {
        if (waits.number(url.toString()) == pass) {
            return false;
        }
        waits.put(url.toString(), pass);
        return true;
    }

    /** Takes note of a URL that no longer gives a good page, so that no copy names it. */
    public void remove(WebUrl url) {
        originals.remove(url.toString());
    }

    /** Returns the rule that holds a URL back, in words, or null. A seed, and a URL in a redirect, are never held. */
    public @Nullable String ruleAgainst(QueuedUrl entry, Fingerprint fingerprint) {
        if (!skips
                || entry.kind() != QueuedUrl.Kind.PAGE
                || entry.depth() == 0
                || !entry.chain().isEmpty()) {
            return null;
        }
        Address url = Address.of(entry.url());
        boolean isSample = Math.floorMod(fingerprint.low(), SAMPLE) == 0;
        String rule = isSample ? null : parameters.ruleAgainst(url);
        return rule != null ? rule : runs.ruleAgainst(url, entry.referrer(), isSample);
    }
}
