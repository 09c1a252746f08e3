/** Lets an assistant search and read crawls, by the Model Context Protocol. It sends no request. Not API. */
@NullMarked
package dev.bloomcrawl.job.mcp;

import org.jspecify.annotations.NullMarked;
