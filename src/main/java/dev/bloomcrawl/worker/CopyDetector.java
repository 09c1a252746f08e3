package dev.bloomcrawl.worker;

import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.duplicates.CopyAlarm;
import dev.bloomcrawl.duplicates.Duplicates;
import dev.bloomcrawl.duplicates.LinkDigest;
import dev.bloomcrawl.duplicates.PagePrint;
import dev.bloomcrawl.extract.MainText;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.scope.UrlPolicy;
import dev.bloomcrawl.store.QueuedUrl;
import org.jspecify.annotations.Nullable;

/** Compares each page with the earlier ones, as far as {@code dedup.pages} asks for that. Thread-safe. */
final class CopyDetector {
    private final Settings.PageDedup mode;
    private final Duplicates duplicates;
    private final CopyAlarm alarm;

    CopyDetector(WorkerContext context) {
        mode = context.settings().dedup().pages();
        duplicates = new Duplicates(mode, context.shard().log, context.policy().pass);
        alarm = new CopyAlarm(context.shard().log);
    }

    /** Returns whether a learned rule keeps a URL from being asked for. One that an earlier pass fetched always is. */
    boolean holdsBack(QueuedUrl entry, UrlPolicy policy) {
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
            page.duplicateOf = duplicates.add(result.entry, PagePrint.of(result.entry.url(), page.title, text), links);
            if (page.duplicateOf != null && mode == Settings.PageDedup.SKIP) {
                result.dropContent();
            }
        } else if (page.status != 304) {
            forget(result);
        }
    }

    /** For a URL that gave no good page this time. */
    void forget(PageResult result) {
        if (mode != Settings.PageDedup.OFF && result.before != null) {
            duplicates.remove(result.entry.url());
        }
    }
}
