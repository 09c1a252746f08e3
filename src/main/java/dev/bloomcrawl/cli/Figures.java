package dev.bloomcrawl.cli;

import java.nio.file.Path;
import java.util.Locale;

/** Numbers and paths as people read them, the same in every locale. */
final class Figures {
    private Figures() {}

    static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    static String rate(double perSecond) {
        return String.format(Locale.ROOT, perSecond < 100 ? "%.1f" : "%,.0f", perSecond);
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    static String small(double number) {
        return number < 1e-12 ? "under 1e-12" : String.format(Locale.ROOT, number < 10 ? "%.2g" : "%,.0f", number);
    }

    static String bytes(long bytes) {
        int unit = Math.min(4, Math.max(0, (63 - Long.numberOfLeadingZeros(bytes)) / 10));
        return unit == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %cB", Math.scalb((double) bytes, -10 * unit), " KMGT".charAt(unit));
    }

    static String time(long millis) {
        long minutes = millis / 60_000;
        return minutes == 0
                ? String.format(Locale.ROOT, "%.1f s", millis / 1000.0)
                : minutes < 60
                        ? minutes + " min " + millis / 1000 % 60 + " s"
                        : minutes / 60 + " h " + minutes % 60 + " min";
    }

    /** Returns a command on a directory, ready to paste into a shell. */
    static String command(String name, Path directory) {
        String path = directory.toString();
        return program() + " " + name + " " + quoted(path.startsWith("-") ? "./" + path : path);
    }

    /** Returns this program as the user started it. */
    static String program() {
        return quoted(System.getProperty("bloomcrawl.command", "bloomcrawl"));
    }

    static String quoted(String word) {
        return word.matches("[\\w./:@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
