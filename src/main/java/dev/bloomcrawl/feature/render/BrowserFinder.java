package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.model.ConfigException;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the installed Chromium, Chrome or Edge. It never downloads one. */
public final class BrowserFinder {
    /** The headless shell comes first, as it starts fastest and uses least memory. */
    private static final List<String> COMMANDS = List.of(
            "chromium-headless-shell",
            "chrome-headless-shell",
            "chromium",
            "chromium-browser",
            "google-chrome",
            "google-chrome-stable",
            "microsoft-edge");

    private static final List<String> ON_MACOS = List.of("Google Chrome", "Chromium", "Microsoft Edge");
    private static final List<String> ON_WINDOWS = List.of(
            "Google/Chrome/Application/chrome.exe",
            "Chromium/Application/chrome.exe",
            "Microsoft/Edge/Application/msedge.exe");
    private static final List<String> FLATPAKS =
            List.of("org.chromium.Chromium", "com.google.Chrome", "com.microsoft.Edge");

    private BrowserFinder() {}

    /**
     * Returns the browser that the settings name, or else all that are installed, the best first.
     *
     * @throws ConfigException if there is none
     */
    public static List<Path> require(Settings.Render settings) {
        String named = settings.browser();
        if (named != null) {
            return List.of(locate(named, System.getenv())
                    .orElseThrow(() -> new ConfigException("render.browser: " + named
                            + " is not a program that can be run; give the path of Chromium, Chrome or Edge")));
        }
        List<Path> installed = installed(System.getenv());
        if (installed.isEmpty()) {
            throw new ConfigException(
                    "rendering needs Chromium, Chrome or Edge, and none was found; install one (on Debian: apt install chromium-headless-shell), or name it with --set render.browser=PATH");
        }
        return installed;
    }

    public static List<Path> installed(Map<String, String> variables) {
        String home = variables.getOrDefault("HOME", System.getProperty("user.home"));
        Stream<String> macos = Stream.of("", home)
                .flatMap(root ->
                        ON_MACOS.stream().map(name -> root + "/Applications/" + name + ".app/Contents/MacOS/" + name));
        Stream<String> windows = Stream.of("ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA")
                .flatMap(name -> variables.keySet().stream().filter(name::equalsIgnoreCase))
                .flatMap(name -> ON_WINDOWS.stream().map(program -> variables.get(name) + "/" + program));
        Stream<String> flatpaks = Stream.of(home + "/.local/share", "/var/lib")
                .flatMap(root -> FLATPAKS.stream().map(name -> root + "/flatpak/exports/bin/" + name));
        return Stream.of(COMMANDS.stream(), macos, windows, flatpaks)
                .flatMap(names -> names)
                .flatMap(name -> locate(name, variables).stream())
                .toList();
    }

    private static Optional<Path> locate(String name, Map<String, String> variables) {
        Stream<File> candidates = name.contains("/") || name.contains("\\")
                ? Stream.of(new File(name))
                : Stream.of(variables.getOrDefault("PATH", "").split(File.pathSeparator))
                        .map(folder -> new File(folder, name));
        return candidates
                .filter(file -> file.isFile() && file.canExecute())
                .map(file -> file.toPath().toAbsolutePath())
                .findFirst();
    }
}
