/** Takes the main content from a page, as text, Markdown or fields. Not API. */
@NullMarked
package dev.bloomcrawl.feature.content;

import org.jspecify.annotations.NullMarked;
