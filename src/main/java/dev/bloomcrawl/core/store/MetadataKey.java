package dev.bloomcrawl.core.store;

import java.util.Set;

/** The key of a small text that is stored and committed with the crawl's state. */
public record MetadataKey(Topic topic, String name) {
    /** The store keeps these by ordinal. */
    public enum Topic {
        /** Facts about the crawl as a whole. */
        CRAWL,
        /** A root of the scope. */
        ROOT,
        /** By host: its pause and how far it is slowed down. */
        PACE,
        /** By domain. */
        COOKIES,
        /** By origin: its robots.txt. Kept for one run. */
        ROBOTS,
        /** By origin: its state while it is out of memory. Kept for one run. */
        DORMANT,
        /** By origin: why it is parked. Kept for one run. */
        PARKED,
        /** By the fingerprint of a URL that a sitemap brought: a page that links to it, or nothing while none does. */
        LISTED,
        /** By URL: a seed that turned out to be a sitemap. */
        SEED_SITEMAP,
        /** By a saved file's path in lower case: whose it is. */
        FILE_NAME,
        /** By URL: a seed that a program added to the open crawl. */
        ADDED_SEED,
        /** By origin: a page that it has answered well, for a probe to ask for. */
        ANSWERED,
        /** By origin: why it is taken to be down, or nothing once it is back. Kept for one run. */
        DOWN,
        /** By origin: how much its Crawl-delay slows the crawl. Kept for one run. */
        CRAWL_DELAY,
        /** By URL: a sitemap's depth and why it was not read in full, or nothing once it is queued again. */
        UNREAD_SITEMAP,
        /** By a rendered page's fingerprint: the first few of its requests that were refused or failed, one a line. */
        FAILED_REQUESTS,
        /** What {@code copies} and {@code learn} know of pages and parameters. Their classes describe the names and values. */
        DUPLICATES,
        /** By what it is about: a rule that was learned from copies, in words for the user, or nothing once it is dropped. */
        LEARNED,
        /** By the fingerprint of an embedded URL that could be a page: what {@code EmbeddedPageTracker} knows of it. */
        EMBEDDED,
        /** By fingerprint: the status that a URL gave when a redirect led back to it, and then a space and any Location. */
        SECOND_ANSWER,
        /** By fingerprint, with {@code output.audit}: a sitemap that lists a URL which was known before. */
        ALSO_LISTED,
        /** By origin: it is parked because no server answered for its robots.txt. Kept for one run. */
        SILENT,
        /** By fingerprint: not empty while a URL is held because only nofollow pages link to it. */
        NOFOLLOW,
        /** By family of URLs: a {@link HeldFamily}. */
        HELD_FAMILY,
        /** By a slot's number: the hashes that one page added to the text that the crawl has seen. */
        SEEN_TEXT,
        /** By fingerprint: the hint of the entry that supersedes the URL's first. */
        PROMOTED,
        /** By "from" and a page's fingerprint, or by "to" and an asset's: the name of its {@code ReferrerPolicy}. */
        REFERRER_POLICY,
        /** By name: a {@code PageFamily}. By origin: how many it has. */
        RENDER_FAMILY,
        /** By fingerprint: what {@code UnrenderedPages} knows of a page. */
        UNRENDERED,
        /** By the path of a field of {@code output.extract}: a {@link FieldTally}. */
        FIELD,
        /** By a pass, a length of {@code pages.jsonl} and a hash: the scope in force when that pass was over. */
        PASS_END,
        /** By fingerprint: a {@link SitemapDate}. */
        SITEMAP_DATE,
        /** By fingerprint: the URL of a sample of the present quick pass. */
        QUICK_SAMPLE,
        /** By origin: why the present quick pass does not trust its sitemaps. */
        DISTRUSTED,
        /** By the fingerprint of a URL that has changed lately: its {@code Volatility}. */
        VOLATILITY,
        /** By fingerprint: the best hint that {@code VouchedUrls} knows for a URL. By "held" and a fingerprint: a guess has held it. */
        VOUCHED,
        /** By fingerprint, under a depth limit: the least depth at which a URL was queued. */
        LEAST_DEPTH;

        /** What each run finds out anew. */
        public static final Set<Topic> OF_ONE_RUN = Set.of(ROBOTS, DORMANT, PARKED, DOWN, CRAWL_DELAY, SILENT);

        public MetadataKey of(String name) {
            return new MetadataKey(this, name);
        }
    }
}
