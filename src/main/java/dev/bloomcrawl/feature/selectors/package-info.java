/** Learns the selectors of fields from their values on a few pages. */
@NullMarked
package dev.bloomcrawl.feature.selectors;

import org.jspecify.annotations.NullMarked;
