/** JSON, CSV, Markdown and figures as text that is safe to print. */
@NullMarked
package dev.bloomcrawl.base.text;

import org.jspecify.annotations.NullMarked;
