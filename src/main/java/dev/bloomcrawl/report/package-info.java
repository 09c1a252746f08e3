/** The audit of a crawl: {@code report.html} and {@code broken-links.csv}. Not API. */
@NullMarked
package dev.bloomcrawl.report;

import org.jspecify.annotations.NullMarked;
