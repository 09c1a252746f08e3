/** Runs pages in a Chromium that has no network of its own, through the DevTools protocol. Not API. */
@NullMarked
package dev.bloomcrawl.feature.render;

import org.jspecify.annotations.NullMarked;
