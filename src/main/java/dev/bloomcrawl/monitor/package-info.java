/** The live page, {@code /status} and {@code /metrics}. Not API. */
@NullMarked
package dev.bloomcrawl.monitor;

import org.jspecify.annotations.NullMarked;
