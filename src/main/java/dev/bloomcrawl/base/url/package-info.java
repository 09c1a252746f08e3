/** Resolves URLs, and gives their canonical form and fingerprint. Not API. */
@NullMarked
package dev.bloomcrawl.base.url;

import org.jspecify.annotations.NullMarked;
