/** One crawl on many machines. Kafka supplies membership, partitioning, replication and fencing. */
@NullMarked
package dev.bloomcrawl.job.cluster;

import org.jspecify.annotations.NullMarked;
