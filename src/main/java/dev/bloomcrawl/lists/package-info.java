/** Lists of lines that are too large for memory, and filter files as the commands use them. Not API. */
@NullMarked
package dev.bloomcrawl.lists;

import org.jspecify.annotations.NullMarked;
