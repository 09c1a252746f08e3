/** Opens a crawl with its live page, for the library and the command line alike. Not API. */
@NullMarked
package dev.bloomcrawl.runner;

import org.jspecify.annotations.NullMarked;
