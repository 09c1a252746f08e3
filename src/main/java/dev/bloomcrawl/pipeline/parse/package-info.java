/** What a body says: its kind, its charset, its links, or the URLs of a sitemap. Not API. */
@NullMarked
package dev.bloomcrawl.pipeline.parse;

import org.jspecify.annotations.NullMarked;
