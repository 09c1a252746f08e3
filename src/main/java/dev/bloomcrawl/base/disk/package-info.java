/** Writes files so that they survive a power cut. */
@NullMarked
package dev.bloomcrawl.base.disk;

import org.jspecify.annotations.NullMarked;
