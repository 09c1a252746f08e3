/** The crawl's durable state in RocksDB, and the log of the changes that wait to be committed. Not API. */
@NullMarked
package dev.bloomcrawl.core.store;

import org.jspecify.annotations.NullMarked;
