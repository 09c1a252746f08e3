package dev.bloomcrawl.engine;

import dev.bloomcrawl.url.WebUrl;
import java.util.function.Predicate;

/**
 * The hosts of one shard.
 *
 * @param shards how many the crawl has, and so how many may share this machine's memory
 */
public record Territory(int shards, Predicate<WebUrl> owns) {
    static final Territory WHOLE = new Territory(1, url -> true);
}
