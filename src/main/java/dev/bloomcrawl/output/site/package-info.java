/** The site as it stands: what the lines of all passes add up to. */
@NullMarked
package dev.bloomcrawl.output.site;

import org.jspecify.annotations.NullMarked;
