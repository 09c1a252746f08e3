/** Lists of lines that are too large for memory, and filter files as the commands use them. Not API. */
@NullMarked
package dev.bloomcrawl.job.lists;

import org.jspecify.annotations.NullMarked;
