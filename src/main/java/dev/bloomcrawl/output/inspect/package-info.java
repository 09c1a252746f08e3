/** Read-only views of a crawl: its status, its records, and what became of a URL. Not API. */
@NullMarked
package dev.bloomcrawl.output.inspect;

import org.jspecify.annotations.NullMarked;
