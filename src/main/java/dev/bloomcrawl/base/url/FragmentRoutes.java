package dev.bloomcrawl.base.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the fragments that script-built sites use as addresses, {@code #/route} and {@code #!route}, from all others. */
final class FragmentRoutes {
    private static final Pattern HEADING_QUERY = Pattern.compile("\\?(?:id|anchor|heading|section)=([^&]*)$");
    private static final Set<String> HOME = Set.of("/", "!", "!/");

    private FragmentRoutes() {}

    /** Returns a reference's route in ASCII and with its {@code #}, or the empty string. The home route counts as none. */
    static String routeOf(String reference, Predicate<String> isHeading) {
        String[] parts = reference.strip().split("#", 3);
        if (parts.length < 2 || !(parts[1].startsWith("/") || parts[1].startsWith("!"))) {
            return "";
        }
        StringBuilder escaped = new StringBuilder();
        for (byte b : parts[1].getBytes(UTF_8)) {
            if (b > ' ' && b < 0x7f && "\"<>`".indexOf(b) < 0) {
                escaped.append((char) b);
            } else {
                Escapes.append(escaped, b & 0xff);
            }
        }
        Matcher query = HEADING_QUERY.matcher(escaped);
        String route = query.find() && isHeading.test(query.group(1))
                ? escaped.substring(0, query.start())
                : escaped.toString();
        return HOME.contains(route) ? "" : "#" + route;
    }
}
