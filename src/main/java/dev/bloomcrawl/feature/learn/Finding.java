package dev.bloomcrawl.feature.learn;

/**
 * A learned rule that holds a URL back.
 *
 * @param family the URLs that it is about, as a pattern that people can read
 * @param words what their samples showed
 */
record Finding(String family, String words) {}
