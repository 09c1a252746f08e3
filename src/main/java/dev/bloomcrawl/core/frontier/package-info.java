/** Decides which URL is asked for next, and when: the seen set, the queues, politeness and outages. Not API. */
@NullMarked
package dev.bloomcrawl.core.frontier;

import org.jspecify.annotations.NullMarked;
