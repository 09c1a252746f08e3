package dev.bloomcrawl.feature.learn;

/**
 * A learned rule that holds a URL back.
 *
 * @param family the URLs that it is about, as a pattern that people can read
 * @param words what their samples showed
 * @param isOfCopies they were copies of other pages
 */
record Finding(String family, String words, boolean isOfCopies) {}
