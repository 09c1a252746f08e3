/** The crawl's durable state: RocksDB behind a narrow interface. Not API. */
@NullMarked
package dev.bloomcrawl.store;

import org.jspecify.annotations.NullMarked;
