/** Tells pages that are copies of earlier ones. All it knows is in the store. Not API. */
@NullMarked
package dev.bloomcrawl.feature.copies;

import org.jspecify.annotations.NullMarked;
