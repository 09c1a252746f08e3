/** Checks and exports from start to end, for the commands and the library alike. */
@NullMarked
package dev.bloomcrawl.jobs;

import org.jspecify.annotations.NullMarked;
