/** The command line. Not API. */
@NullMarked
package dev.bloomcrawl.cli;

import org.jspecify.annotations.NullMarked;
