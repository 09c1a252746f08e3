/** Decides whether a URL may be crawled. Not API. */
@NullMarked
package dev.bloomcrawl.core.scope;

import org.jspecify.annotations.NullMarked;
