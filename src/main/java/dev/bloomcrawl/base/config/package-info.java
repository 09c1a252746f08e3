/** The settings, and how they and seed lists are read and checked. Not API. */
@NullMarked
package dev.bloomcrawl.base.config;

import org.jspecify.annotations.NullMarked;
