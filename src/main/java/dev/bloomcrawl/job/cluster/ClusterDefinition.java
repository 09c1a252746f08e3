package dev.bloomcrawl.job.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.config.Settings.DedupMode;
import dev.bloomcrawl.model.CrawlException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/**
 * The settings and shape of a cluster's crawl, as {@code cluster start} fixed them. Its version is that of all the
 * crawl's topics.
 *
 * @param id tells it from an earlier crawl of the same name
 * @param seeds how many were put in the shards' inboxes
 * @param maxPages with {@code mode}, what its status needs of the settings, which only a node can read in full
 * @param yaml its settings, without seeds
 */
record ClusterDefinition(int version, String id, int shards, long seeds, long maxPages, DedupMode mode, String yaml) {
    static final String KEY = "definition";
    static final int VERSION = 3;

    private static final String FORMAT = "bloomcrawl cluster ";

    byte[] pack() {
        return String.join(
                        "\n",
                        FORMAT + version,
                        id,
                        String.valueOf(shards),
                        String.valueOf(seeds),
                        String.valueOf(maxPages),
                        mode.name(),
                        yaml)
                .getBytes(UTF_8);
    }

    static ClusterDefinition unpack(byte[] packed) {
        String[] lines = new String(packed, UTF_8).split("\n", 7);
        if (!lines[0].matches(FORMAT + "\\d{1,9}")) {
            throw new CrawlException("the topics of this name were not written by bloomcrawl", null);
        }
        int version = Integer.parseInt(lines[0].substring(FORMAT.length()));
        if (version > VERSION) {
            throw new CrawlException(
                    "this crawl has format version " + version + ", which needs a newer bloomcrawl; this one reads "
                            + VERSION,
                    null);
        }
        return new ClusterDefinition(
                version,
                lines[1],
                Integer.parseInt(lines[2]),
                Long.parseLong(lines[3]),
                Long.parseLong(lines[4]),
                DedupMode.valueOf(lines[5]),
                lines[6]);
    }

    /** Returns the settings of one shard on this node, by way of a file. */
    Settings settings(Path file, UnaryOperator<Configuration> ofNode) {
        try {
            Files.writeString(file, yaml);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Configuration configuration = ofNode.apply(new Configuration(System.getenv()).read(file));
        long share = configuration.settings().dedup().expectedUrls() / shards + 1;
        return configuration.set("dedup.expected_urls=" + share).settings();
    }
}
