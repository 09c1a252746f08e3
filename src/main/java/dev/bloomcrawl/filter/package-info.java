/** Bitmaps, Bloom filters and their file format. Knows nothing of crawling. Public API. */
@NullMarked
package dev.bloomcrawl.filter;

import org.jspecify.annotations.NullMarked;
