/** The rules by which {@code check} and {@code report} find a site's faults. Each {@code Check} holds one. */
@NullMarked
package dev.bloomcrawl.feature.audit;

import org.jspecify.annotations.NullMarked;
