/** The formats of the saved files, and their names. */
@NullMarked
package dev.bloomcrawl.output.files;

import org.jspecify.annotations.NullMarked;
