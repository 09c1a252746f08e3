/** The outputs of a crawl, each kept in step with the store. Not API. */
@NullMarked
package dev.bloomcrawl.sink;

import org.jspecify.annotations.NullMarked;
