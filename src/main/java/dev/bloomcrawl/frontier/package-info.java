/** The seen set, the commit log, per-host queues and whose turn it is. Not API. */
@NullMarked
package dev.bloomcrawl.frontier;

import org.jspecify.annotations.NullMarked;
