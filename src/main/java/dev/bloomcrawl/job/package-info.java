/** Checks and exports from start to end, for the commands and the library alike. */
@NullMarked
package dev.bloomcrawl.job;

import org.jspecify.annotations.NullMarked;
