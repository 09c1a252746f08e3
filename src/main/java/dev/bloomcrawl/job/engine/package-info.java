/** Opens, runs and closes a crawl. Not API. */
@NullMarked
package dev.bloomcrawl.job.engine;

import org.jspecify.annotations.NullMarked;
