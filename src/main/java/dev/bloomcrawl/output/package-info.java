/** The files that a crawl writes for its user. Not API. */
@NullMarked
package dev.bloomcrawl.output;

import org.jspecify.annotations.NullMarked;
