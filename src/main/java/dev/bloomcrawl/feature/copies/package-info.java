/** Tells pages that are copies of earlier ones, and learns which URLs would only give more. All it knows is in the store. Not API. */
@NullMarked
package dev.bloomcrawl.feature.copies;

import org.jspecify.annotations.NullMarked;
