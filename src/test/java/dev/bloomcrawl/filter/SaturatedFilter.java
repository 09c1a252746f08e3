package dev.bloomcrawl.filter;

/** A filter with every bit set, which answers "maybe" for everything. */
public final class SaturatedFilter {
    private SaturatedFilter() {}

    public static BloomFilter create() {
        BloomFilter filter = BloomFilter.create(100, 0.001);
        for (Stripe stripe : filter.stripes) {
            AtomicBitmap bits = stripe.layers()[0].bits;
            for (long bit = 0; bit < bits.size(); bit++) {
                bits.set(bit);
            }
        }
        return filter;
    }
}
