/** The outputs of a crawl, each kept in step with the store. Not API. */
@NullMarked
package dev.bloomcrawl.output.sink;

import org.jspecify.annotations.NullMarked;
