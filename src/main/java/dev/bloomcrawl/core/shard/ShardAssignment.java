package dev.bloomcrawl.core.shard;

import dev.bloomcrawl.base.url.WebUrl;
import java.util.function.Predicate;

/**
 * Tells which URLs belong to one shard.
 *
 * @param shards how many the crawl has, and so how many may share this machine's memory
 */
public record ShardAssignment(int shards, Predicate<WebUrl> owns) {
    public static final ShardAssignment WHOLE = new ShardAssignment(1, url -> true);
}
