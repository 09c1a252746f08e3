package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.url.FileTypes;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hop;
import dev.bloomcrawl.core.store.QueuedUrl.Kind;
import dev.bloomcrawl.fetch.FolderSite;
import dev.bloomcrawl.pipeline.parse.ReferrerPolicy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives what a page embeds the Referer that a browser would send. The store has the policies that differ from the default. */
record Referers(WorkerContext context) {
    void setForPage(WebUrl page, ReferrerPolicy policy) {
        store(keyOf("from", page), policy, ReferrerPolicy.DEFAULT);
    }

    void setForAsset(WebUrl asset, ReferrerPolicy policy) {
        store(keyOf("to", asset), policy, null);
    }

    /** Returns the header's value for an entry, or null if it gets none. */
    @Nullable
    String of(QueuedUrl entry) {
        // An image that a page links to before another embeds it stays queued as a link.
        if (!context.settings().scope().assets()
                || !(entry.kind().isEmbedded() || (entry.kind() == Kind.PAGE && FileTypes.isEmbedded(entry.url())))) {
            return null;
        }
        Hop first = entry.firstHop();
        WebUrl from = first.referrer() == null ? null : WebUrl.restore(first.referrer());
        if (from == null || from.hasOriginOf(FolderSite.NOWHERE)) {
            return null;
        }
        ReferrerPolicy policy = load(keyOf("to", first.url()));
        policy =
                Objects.requireNonNullElse(policy != null ? policy : load(keyOf("from", from)), ReferrerPolicy.DEFAULT);
        // What one hop of a redirect was not told, no later one is.
        for (Hop hop : entry.chain()) {
            from = from == null ? null : policy.referer(from, hop.url());
        }
        return from == null ? null : Objects.toString(policy.referer(from, entry.url()), null);
    }

    private MetadataKey keyOf(String side, WebUrl url) {
        return Topic.REFERRER_POLICY.of(
                side + " " + context.policy().fingerprint(url, Kind.PAGE).hex());
    }

    private void store(MetadataKey key, ReferrerPolicy policy, @Nullable ReferrerPolicy ifAbsent) {
        ReferrerPolicy stored = load(key);
        if (policy != (stored != null ? stored : ifAbsent)) {
            context.shard().log.put(key, policy.name());
        }
    }

    private @Nullable ReferrerPolicy load(MetadataKey key) {
        String name = context.shard().log.metadata(key);
        return name == null ? null : ReferrerPolicy.valueOf(name);
    }
}
