/** Resolves URLs, and gives their canonical form and fingerprint. Not API. */
@NullMarked
package dev.bloomcrawl.url;

import org.jspecify.annotations.NullMarked;
