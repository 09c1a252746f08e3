/** Turns a crawl, as it now stands, into files that are ready to use. Each export streams, and sends no request. Not API. */
@NullMarked
package dev.bloomcrawl.output.export;

import org.jspecify.annotations.NullMarked;
