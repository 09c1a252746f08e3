package dev.bloomcrawl.core.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bloomcrawl.base.system.DescriptorPlan;
import java.util.ArrayList;
import java.util.List;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.WriteOptions;

/**
 * How RocksDB is set up. Its native memory is bounded whatever the crawl's size: indexes and filters live in the one
 * block cache, and each family has at most two write buffers.
 */
final class RocksOptions implements AutoCloseable {
    private static final long MB = 1 << 20;

    private final List<AbstractNativeReference> owned = new ArrayList<>();
    /** Half of it goes first to indexes and filters, so that a look-up of what is absent reads no block. */
    private final Cache cache = own(new LRUCache(32 * MB, 2, false, 0.5));

    final WriteOptions synced = own(new WriteOptions().setSync(true));

    final WriteOptions unsynced = own(new WriteOptions());
    final DBOptions database = own(new DBOptions()
            // Bounds what a restart must read again.
            .setMaxTotalWalSize(32 * MB)
            // All tables are flushed together, so the files without the write-ahead log hold one earlier commit.
            .setAtomicFlush(true)
            .setMaxOpenFiles(DescriptorPlan.storeFiles())
            .setMaxFileOpeningThreads(1)
            .setAllowFAllocate(false)
            // After a failed write the crawl stops, and recovery decides what was committed.
            .setMaxBgErrorResumeCount(0)
            .setAllowConcurrentMemtableWrite(false)
            .setStatsDumpPeriodSec(0)
            .setStatsPersistPeriodSec(0)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setMaxLogFileSize(MB)
            .setKeepLogFileNum(2));

    /** In the order of {@link Family}. */
    final List<ColumnFamilyDescriptor> families = List.of(
            family(
                    "default",
                    withBufferFilter(options(16 * MB, true))
                            .setMergeOperatorName("uint64add")
                            // Most look-ups for a page's copies miss, and each run of files that they try costs time.
                            .setLevel0FileNumCompactionTrigger(2)
                            .setMaxBytesForLevelBase(16 * MB)
                            .setTargetFileSizeBase(8 * MB)),
            family(
                    "seen",
                    options(16 * MB, true)
                            .setCompressionType(CompressionType.NO_COMPRESSION)
                            .setOptimizeFiltersForHits(true)
                            // Its keys are random and never deleted, so levels would be rewritten again and again.
                            .setCompactionStyle(CompactionStyle.UNIVERSAL)),
            family("admissions", options(4 * MB, false).setCompressionType(CompressionType.NO_COMPRESSION)),
            family(
                    "queue",
                    options(16 * MB, false).setMaxBytesForLevelBase(64 * MB).setTargetFileSizeBase(16 * MB)),
            family("visits", options(4 * MB, true).setCompactionStyle(CompactionStyle.UNIVERSAL)));

    /** The one family of a {@link ScratchTable}. */
    List<ColumnFamilyDescriptor> scratchFamily() {
        return List.of(family(
                "default", withBufferFilter(options(16 * MB, true)).setCompactionStyle(CompactionStyle.UNIVERSAL)));
    }

    @Override
    public void close() {
        owned.forEach(AbstractNativeReference::close);
    }

    private ColumnFamilyOptions options(long writeBuffer, boolean pointReads) {
        BlockBasedTableConfig table = new BlockBasedTableConfig()
                .setBlockCache(cache)
                .setCacheIndexAndFilterBlocks(true)
                .setIndexType(IndexType.kTwoLevelIndexSearch);
        if (pointReads) {
            table.setFilterPolicy(own(new BloomFilter(10))).setPartitionFilters(true);
        }
        return own(new ColumnFamilyOptions())
                .setWriteBufferSize(writeBuffer)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setTableFormatConfig(table);
    }

    /** Gives the write buffer a Bloom filter too, so that a look-up of what is absent does not search it. */
    private static ColumnFamilyOptions withBufferFilter(ColumnFamilyOptions options) {
        return options.setMemtablePrefixBloomSizeRatio(0.05).setMemtableWholeKeyFiltering(true);
    }

    private static ColumnFamilyDescriptor family(String name, ColumnFamilyOptions options) {
        return new ColumnFamilyDescriptor(name.getBytes(US_ASCII), options);
    }

    private <T extends AbstractNativeReference> T own(T resource) {
        owned.add(resource);
        return resource;
    }
}
