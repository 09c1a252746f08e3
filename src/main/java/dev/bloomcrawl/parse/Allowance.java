package dev.bloomcrawl.parse;

/** How many characters a page may still add to its line. Links made absolute, or nested matches, can far outgrow it. */
final class Allowance {
    private long left;

    Allowance(long characters) {
        left = characters;
    }

    void spend(long characters) {
        left -= characters;
    }

    boolean isSpent() {
        return left < 0;
    }
}
