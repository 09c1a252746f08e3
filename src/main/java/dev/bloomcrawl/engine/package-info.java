/** Workers, commits, checkpoints and recovery. Not API. */
@NullMarked
package dev.bloomcrawl.engine;

import org.jspecify.annotations.NullMarked;
