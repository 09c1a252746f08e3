/** Reads and checks YAML settings and seed lists. Not API. */
@NullMarked
package dev.bloomcrawl.config;

import org.jspecify.annotations.NullMarked;
