package dev.bloomcrawl.core.store;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.base.url.SkipReason;

/**
 * A URL that a rule holds back, and that other settings would release.
 *
 * @param admitted whether it is in the seen set: it was queued, and refused only when its turn came
 */
public record HeldUrl(SkipReason reason, Fingerprint fingerprint, boolean admitted, QueuedUrl entry) {}
