/** What the machine allows: shares of the heap, file descriptors, and folders for native libraries. */
@NullMarked
package dev.bloomcrawl.base.system;

import org.jspecify.annotations.NullMarked;
