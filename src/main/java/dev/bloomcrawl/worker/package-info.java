/** Takes one URL from its lease to its result: the request, retries, redirects, robots.txt and sitemaps. Not API. */
@NullMarked
package dev.bloomcrawl.worker;

import org.jspecify.annotations.NullMarked;
