/** The live page, {@code /status} and {@code /metrics}. Not API. */
@NullMarked
package dev.bloomcrawl.output.monitor;

import org.jspecify.annotations.NullMarked;
