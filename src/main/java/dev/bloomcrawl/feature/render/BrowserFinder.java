package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.model.ConfigException;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the installed Chromium, Chrome or Edge. It never downloads one. */
public final class BrowserFinder {
    /** The headless shell comes first, as it starts fastest and uses least memory. */
    private static final List<String> USUAL = List.of(
            "chromium-headless-shell",
            "chrome-headless-shell",
            "chromium",
            "chromium-browser",
            "google-chrome",
            "google-chrome-stable",
            "microsoft-edge",
            "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
            "/Applications/Chromium.app/Contents/MacOS/Chromium",
            "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
            "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
            "C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe");

    private BrowserFinder() {}

    /** Returns the browser that the settings name or that is installed, or throws a {@link ConfigException}. */
    public static Path require(Settings.Render settings) {
        String named = settings.browser();
        if (named != null) {
            return locate(named)
                    .orElseThrow(() -> new ConfigException("render.browser: " + named
                            + " is not a program that can be run; give the path of Chromium, Chrome or Edge"));
        }
        return installed()
                .orElseThrow(
                        () -> new ConfigException(
                                "rendering needs Chromium, Chrome or Edge, and none was found; install one (on Debian: apt install chromium-headless-shell), or name it with --set render.browser=PATH"));
    }

    public static Optional<Path> installed() {
        return USUAL.stream().flatMap(name -> locate(name).stream()).findFirst();
    }

    private static Optional<Path> locate(String name) {
        Stream<File> candidates = name.contains("/") || name.contains("\\")
                ? Stream.of(new File(name))
                : Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                        .map(folder -> new File(folder, name));
        return candidates
                .filter(file -> file.isFile() && file.canExecute())
                .map(file -> file.toPath().toAbsolutePath())
                .findFirst();
    }
}
