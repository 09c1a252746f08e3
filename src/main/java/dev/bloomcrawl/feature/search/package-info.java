/** Searches a crawl, through a Lucene index that follows its committed lines. Not API. */
@NullMarked
package dev.bloomcrawl.feature.search;

import org.jspecify.annotations.NullMarked;
