/** Resolving URLs, their canonical form and fingerprints, scope and traps. Not API. */
@NullMarked
package dev.bloomcrawl.url;

import org.jspecify.annotations.NullMarked;
