/** Learns which URLs are worth asking for: it orders them, and holds back those that bring no new page. Not API. */
@NullMarked
package dev.bloomcrawl.feature.learn;

import org.jspecify.annotations.NullMarked;
