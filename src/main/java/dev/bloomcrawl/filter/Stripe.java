package dev.bloomcrawl.filter;

import java.util.Arrays;
import java.util.function.ToDoubleFunction;

/**
 * The layers that hold one share of a filter's keys. Bits are only ever set, only in the last layer, and only under
 * this object's lock; reading takes no lock.
 */
final class Stripe {
    private final GrowthPlan plan;
    private volatile Layer[] layers;

    Stripe(GrowthPlan plan, Layer... layers) {
        this.plan = plan;
        this.layers = layers;
    }

    boolean contains(long high, long low) {
        Layer[] all = layers;
        return anyContains(all, all.length, high, low);
    }

    synchronized boolean add(long high, long low) {
        Layer[] all = layers;
        Layer last = all[all.length - 1];
        boolean full = last.keys >= last.capacity;
        if (anyContains(all, full ? all.length : all.length - 1, high, low)) {
            return false;
        }
        if (full) {
            last = plan.newLayer(all.length);
            Layer[] grown = Arrays.copyOf(all, all.length + 1);
            grown[all.length] = last;
            layers = grown;
        }
        return last.add(high, low);
    }

    /** Returns the layers. Their counts of keys are steady only while the caller holds this stripe's lock. */
    Layer[] layers() {
        return layers;
    }

    synchronized double sum(ToDoubleFunction<Layer> figure) {
        double sum = 0;
        for (Layer layer : layers) {
            sum += figure.applyAsDouble(layer);
        }
        return sum;
    }

    private static boolean anyContains(Layer[] layers, int count, long high, long low) {
        // Newest first: it is the largest.
        for (int i = count - 1; i >= 0; i--) {
            if (layers[i].contains(high, low)) {
                return true;
            }
        }
        return false;
    }
}
