/** The front door: {@link dev.bloomcrawl.Crawler}. This package, {@code model} and {@code filter} are the API; no other is. */
@NullMarked
package dev.bloomcrawl;

import org.jspecify.annotations.NullMarked;
