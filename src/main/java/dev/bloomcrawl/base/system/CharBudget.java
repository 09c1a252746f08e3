package dev.bloomcrawl.base.system;

/**
 * Charges the text that a page adds to its line to the page's memory. Absolute links or nested matches can be far
 * larger than the page.
 */
public final class CharBudget {
    /** A character stands in a builder, a string and the line at once. */
    private static final int BYTES_PER_CHARACTER = 6;

    private static final int STEP = 32 << 10;

    private final PageMemory.Claim memory;
    private long paidFor;
    private boolean spent;

    public CharBudget(PageMemory.Claim memory) {
        this.memory = memory;
    }

    /** Counts characters, and may wait for the memory that they need. */
    public void spend(long characters) {
        paidFor -= characters;
        if (paidFor < 0 && !spent) {
            spent = !memory.take((STEP - paidFor) * BYTES_PER_CHARACTER);
            paidFor = STEP;
        }
    }

    /** Returns whether the page has reached its limit, so that the rest must be left out. */
    public boolean isSpent() {
        return spent;
    }
}
