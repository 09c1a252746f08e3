/** The checked settings. Not API: they gain fields, which would break the callers of a record's constructor. */
@NullMarked
package dev.bloomcrawl.settings;

import org.jspecify.annotations.NullMarked;
