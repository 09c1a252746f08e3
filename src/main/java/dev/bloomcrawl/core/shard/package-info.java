/** Admits URLs to one shard, commits its changes, and checkpoints its filter. Not API. */
@NullMarked
package dev.bloomcrawl.core.shard;

import org.jspecify.annotations.NullMarked;
