/** A page as its line describes it, and the codec of that line. */
@NullMarked
package dev.bloomcrawl.pipeline.page;

import org.jspecify.annotations.NullMarked;
