/** Signs in by a form, notices the end of a session, and keeps a signed-in crawl from acting. */
@NullMarked
package dev.bloomcrawl.feature.login;

import org.jspecify.annotations.NullMarked;
