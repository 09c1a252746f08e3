/** The layout, format version and lock of a crawl directory. Not API. */
@NullMarked
package dev.bloomcrawl.core.crawldir;

import org.jspecify.annotations.NullMarked;
