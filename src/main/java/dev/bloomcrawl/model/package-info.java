/** The values that a program gets from a crawl. This package is API. */
@NullMarked
package dev.bloomcrawl.model;

import org.jspecify.annotations.NullMarked;
