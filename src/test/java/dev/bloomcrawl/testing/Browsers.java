package dev.bloomcrawl.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.feature.render.BrowserFinder;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** The browser for the tests that need one. */
public final class Browsers {
    private Browsers() {}

    /** Skips the calling test if none is installed, unless -Dbrowser.required says that this is a failure, as in CI. */
    public static Path assumeOne() {
        Optional<Path> browser =
                BrowserFinder.installed(System.getenv()).stream().findFirst();
        if (browser.isEmpty()) {
            assertThat(Boolean.getBoolean("browser.required"))
                    .as("a browser is required, and none is installed")
                    .isFalse();
            System.out.println("Skipping a test that needs Chromium, Chrome or Edge, as none is installed.");
        }
        Assumptions.assumeTrue(browser.isPresent(), "no browser is installed");
        return browser.get();
    }
}
