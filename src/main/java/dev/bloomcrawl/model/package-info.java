/** The settings of a crawl and the record of a page. Public API. */
@NullMarked
package dev.bloomcrawl.model;

import org.jspecify.annotations.NullMarked;
