/** Decides whether a URL may be crawled. Not API. */
@NullMarked
package dev.bloomcrawl.scope;

import org.jspecify.annotations.NullMarked;
