package dev.bloomcrawl.base.text;

import java.util.Locale;

/** Formats numbers, sizes and times for people, the same way in every locale. */
public final class Figures {
    private Figures() {}

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String rate(double perSecond) {
        return String.format(Locale.ROOT, perSecond < 100 ? "%.1f" : "%,.0f", perSecond);
    }

    public static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    public static String small(double number) {
        return number < 1e-12 ? "under 1e-12" : String.format(Locale.ROOT, number < 10 ? "%.2g" : "%,.0f", number);
    }

    public static String bytes(long bytes) {
        int unit = Math.min(4, Math.max(0, (63 - Long.numberOfLeadingZeros(bytes)) / 10));
        return unit == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %cB", Math.scalb((double) bytes, -10 * unit), " KMGT".charAt(unit));
    }

    public static String time(long millis) {
        long minutes = millis / 60_000;
        return minutes == 0
                ? String.format(Locale.ROOT, "%.1f s", millis / 1000.0)
                : minutes < 60
                        ? minutes + " min " + millis / 1000 % 60 + " s"
                        : minutes / 60 + " h " + minutes % 60 + " min";
    }
}
