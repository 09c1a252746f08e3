/** The formats of the files that a crawl writes, and ways to write them durably. Not API. */
@NullMarked
package dev.bloomcrawl.output;

import org.jspecify.annotations.NullMarked;
