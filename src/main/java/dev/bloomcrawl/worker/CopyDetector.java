package dev.bloomcrawl.worker;

import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.duplicates.CopyAlarm;
import dev.bloomcrawl.duplicates.Duplicates;
import dev.bloomcrawl.duplicates.Indexing;
import dev.bloomcrawl.duplicates.LinkDigest;
import dev.bloomcrawl.duplicates.PagePrint;
import dev.bloomcrawl.extract.MainText;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.scope.UrlPolicy;
import dev.bloomcrawl.store.CommitLog;
import dev.bloomcrawl.store.FetchHistory;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.url.Fingerprint;
import dev.bloomcrawl.url.WebUrl;
import org.jspecify.annotations.Nullable;

/** Compares each page with the earlier ones, as far as {@code dedup.pages} asks for that. Thread-safe. */
final class CopyDetector {
    private final Settings.PageDedup mode;
    private final Duplicates duplicates;
    private final CopyAlarm alarm;
    private final UrlPolicy policy;
    private final CommitLog log;

    CopyDetector(WorkerContext context) {
        mode = context.settings().dedup().pages();
        duplicates = new Duplicates(mode, context.shard().log, context.policy().pass);
        alarm = new CopyAlarm(context.shard().log);
        policy = context.policy();
        log = context.shard().log;
    }

    /** Returns whether a learned rule keeps a URL from being asked for. One that an earlier pass fetched always is. */
    boolean holdsBack(QueuedUrl entry) {
        return mode == Settings.PageDedup.SKIP
                && duplicates.ruleAgainst(entry, policy.fingerprint(entry.url(), entry.kind())) != null;
    }

    /** Returns what must hear a page's links, or null if nothing must. */
    @Nullable
    LinkDigest linkDigestOf(PageResult result) {
        return mode == Settings.PageDedup.SKIP ? new LinkDigest(result.entry.url()) : null;
    }

    /** Marks a page that has been read if it is a copy. In skip mode its content is then dropped. */
    void compare(PageResult result, @Nullable LinkDigest links) {
        PageRecord page = result.page;
        MainText text = result.mainText;
        if (mode == Settings.PageDedup.OFF) {
            HtmlPage html = result.isGoodPage() ? result.html() : null;
            if (html != null && !page.rendered) {
                alarm.page(html::textHash);
            }
        } else if (text != null
                && result.isGoodPage()
                && !page.truncated
                && page.renderError == null
                && result.entry.kind().hasLine()) {
            Fingerprint canonical = page.canonical == null ? result.fingerprint : fingerprintOf(page.canonical);
            page.duplicateOf = duplicates.add(
                    result.entry,
                    PagePrint.of(result.entry.url(), page.title, text),
                    new Indexing(result.fingerprint.hex(), canonical.hex(), page.noindex),
                    links);
            if (page.duplicateOf != null && mode == Settings.PageDedup.SKIP) {
                result.dropContent();
            }
        } else if (page.status != 304 && !result.isInconclusive()) {
            forget(result);
        }
    }

    /** Returns whether a copy must be fetched again later, as this pass may yet find its original changed or gone. */
    boolean waitsForOriginal(PageResult result) {
        String original = policy.pass == 1 ? null : result.page.duplicateOf;
        FetchHistory history = original == null ? null : log.history(fingerprintOf(original));
        return history != null && history.due() && duplicates.startWaiting(result.entry.url());
    }

    /** For a URL that is gone, has moved or is no page any more. One that only failed keeps its content, and its copies. */
    void forget(PageResult result) {
        if (mode != Settings.PageDedup.OFF && result.before != null) {
            duplicates.remove(result.entry.url());
        }
    }

    private Fingerprint fingerprintOf(String url) {
        return policy.fingerprint(WebUrl.restore(url), QueuedUrl.Kind.PAGE);
    }
}
