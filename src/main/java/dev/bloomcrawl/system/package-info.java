/** What the machine allows: shares of the heap, file descriptors, and folders for native libraries. */
@NullMarked
package dev.bloomcrawl.system;

import org.jspecify.annotations.NullMarked;
