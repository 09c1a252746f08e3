/** The way of one lease: its request, the steps that read its page, and its outcome. */
@NullMarked
package dev.bloomcrawl.pipeline;

import org.jspecify.annotations.NullMarked;
