package dev.bloomcrawl.job.cluster;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.Hosts;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.shard.ShardAssignment;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Which shard owns a URL; part of the format. The first seeds' registrable domains are dealt out in turn, as a hash
 * would spread a few dozen unevenly. All others are hashed. Thread-safe once the seeds are in.
 */
final class Sharding {
    private static final int DEALT = 10_000;
    private static final int CACHED = 16_384;

    private final int shards;
    private final long[] seeds;
    private final Map<String, Integer> dealt = new HashMap<>();
    private final Map<String, Integer> byHost = new ConcurrentHashMap<>();

    Sharding(int shards) {
        this.shards = shards;
        this.seeds = new long[shards];
    }

    /** Takes the seeds in their order, each before any question about its domain. */
    void addSeed(WebUrl seed) {
        if (dealt.size() < DEALT) {
            dealt.putIfAbsent(domainOf(seed.host()), dealt.size() % shards);
        }
        seeds[shardOf(seed)]++;
    }

    long seedsOf(int shard) {
        return seeds[shard];
    }

    int shardOf(WebUrl url) {
        Integer shard = byHost.get(url.host());
        if (shard == null) {
            String domain = domainOf(url.host());
            shard = dealt.getOrDefault(
                    domain, Math.floorMod(Fingerprint.of(domain).low(), shards));
            if (byHost.size() >= CACHED) {
                byHost.clear();
            }
            byHost.put(url.host(), shard);
        }
        return shard;
    }

    ShardAssignment assignmentOf(int shard) {
        return new ShardAssignment(shards, url -> shardOf(url) == shard);
    }

    private static String domainOf(String host) {
        return Hosts.registrableDomain(host.endsWith(".") ? host.substring(0, host.length() - 1) : host);
    }
}
