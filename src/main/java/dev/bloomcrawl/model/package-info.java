/** What a program gets from a crawl: pages, links, counts and failures. This package is API. */
@NullMarked
package dev.bloomcrawl.model;

import org.jspecify.annotations.NullMarked;
