/** HTTP: connections, decoding, cookies, robots.txt and the address guard. Not API. */
@NullMarked
package dev.bloomcrawl.fetch;

import org.jspecify.annotations.NullMarked;
