package dev.bloomcrawl.base.url;

import org.jspecify.annotations.Nullable;

/**
 * Resolves the references that need no escaping or mending, which are nearly all, by joining two strings. It gives the
 * same result as {@link WhatwgResolver}, or null to leave a reference to that.
 */
final class PlainResolver {
    private static final boolean[] PLAIN = Escapes.alphanumericsAnd("-._~!$&()*+,;=:@/%[]?");

    private PlainResolver() {}

    static @Nullable WebUrl resolve(@Nullable WebUrl base, String reference) {
        int fragment = reference.indexOf('#');
        int end = fragment < 0 ? reference.length() : fragment;
        boolean https = reference.startsWith("https://");
        if (https || reference.startsWith("http://")) {
            int pathStart = endOfPlainAuthority(reference, https);
            return pathStart > 0 && isPlain(reference, pathStart, end)
                    ? new WebUrl(reference.substring(0, end), pathStart)
                    : null;
        }
        return base == null || end == 0 ? base : relative(base, reference, end);
    }

    private static @Nullable WebUrl relative(WebUrl base, String reference, int end) {
        String text = base.toString();
        int kept;
        int start = 0;
        if (reference.charAt(0) == '/') {
            if (reference.startsWith("//")) {
                return null;
            }
            kept = base.pathStart();
        } else if (reference.charAt(0) == '?') {
            kept = base.pathEnd();
        } else if (mayHaveScheme(reference, end)) {
            return null;
        } else {
            kept = text.lastIndexOf('/', base.pathEnd() - 1) + 1;
            for (;
                    start + 2 < end
                            && reference.charAt(start) == '.'
                            && reference.charAt(start + 1) == '.'
                            && reference.charAt(start + 2) == '/';
                    start += 3) {
                kept = Math.max(base.pathStart(), text.lastIndexOf('/', kept - 2)) + 1;
            }
        }
        return isPlain(reference, start, end)
                ? new WebUrl(text.substring(0, kept).concat(reference.substring(start, end)), base.pathStart())
                : null;
    }

    private static boolean mayHaveScheme(String reference, int end) {
        int colon = reference.indexOf(':');
        return colon >= 0 && colon < end && reference.lastIndexOf('/', colon) < 0;
    }

    private static boolean isPlain(String reference, int start, int end) {
        char before = '/';
        for (int i = start; i < end; i++) {
            char c = reference.charAt(i);
            // A segment that starts with a dot, escaped or not, may be a dot segment.
            if (c >= 0x80
                    || !PLAIN[c]
                    || (before == '/' && (c == '.' || (c == '%' && reference.startsWith("%2", i))))) {
                return false;
            }
            before = c;
        }
        return true;
    }

    /** Returns where the path starts, or -1 unless the host and port are written just as a browser would write them. */
    private static int endOfPlainAuthority(String url, boolean https) {
        int label = https ? "https://".length() : "http://".length();
        int slash = url.indexOf('/', label);
        if (slash < 0 || slash > 255) {
            return -1;
        }
        int labels = 0;
        int octets = 0;
        for (int i = label; ; i++) {
            char c = url.charAt(i);
            if (c == '.' || c == ':' || c == '/') {
                int number = number(url, label, i);
                labels++;
                octets += number >= 0 && number <= 255 ? 1 : 0;
                if (i == label) {
                    return -1;
                }
                if (c != '.') {
                    int port = c == '/' ? 1 : number(url, i + 1, slash);
                    boolean plainHost = url.charAt(label) >= 'a' || (labels == 4 && octets == 4);
                    return plainHost && port > 0 && port <= 0xffff && port != (https ? 443 : 80) ? slash : -1;
                }
                label = i + 1;
            } else if (!(c >= 'a' && c <= 'z') && !(c >= '0' && c <= '9') && c != '-') {
                return -1;
            }
        }
    }

    /** Returns -1 unless the range is up to five digits without a leading zero. */
    private static int number(String text, int start, int end) {
        if (end == start || end - start > 5 || (text.charAt(start) == '0' && end - start > 1)) {
            return -1;
        }
        int value = 0;
        for (int i = start; i < end; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            value = value * 10 + digit;
        }
        return value;
    }
}
