/** The audit of a crawl: {@code report.html} and {@code broken-links.csv}. Not API. */
@NullMarked
package dev.bloomcrawl.feature.report;

import org.jspecify.annotations.NullMarked;
