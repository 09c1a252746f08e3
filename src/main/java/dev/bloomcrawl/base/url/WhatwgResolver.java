package dev.bloomcrawl.base.url;

import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * The WHATWG URL parser for http and https. {@link HttpUrl} does paths and queries; white space, the authority and the
 * query's charset are done here, where it departs from the standard.
 */
final class WhatwgResolver {
    private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*+:");
    private static final String STAND_IN_ORIGIN = "http://h";
    private static final HttpUrl STAND_IN_ROOT = HttpUrl.get(STAND_IN_ORIGIN);

    private WhatwgResolver() {}

    static @Nullable WebUrl resolve(@Nullable WebUrl base, String reference, Charset charset) {
        String rest = encodeQuery(clean(reference), charset);
        boolean https = base != null && base.isHttps();
        Matcher scheme = SCHEME.matcher(rest);
        if (scheme.lookingAt()) {
            String name = scheme.group().toLowerCase(Locale.ROOT);
            if (!name.equals("http:") && !name.equals("https:")) {
                return null;
            }
            rest = rest.substring(scheme.end());
            if (base == null || https != name.equals("https:")) {
                return withAuthority(name.equals("https:"), rest);
            }
        }
        if (base == null) {
            return null;
        }
        if (rest.length() > 1 && isSlash(rest.charAt(0)) && isSlash(rest.charAt(1))) {
            return withAuthority(https, rest);
        }
        HttpUrl basePath = HttpUrl.get(STAND_IN_ORIGIN + base.toString().substring(base.pathStart()));
        // What is left has no scheme, even if it looks so.
        return join(base.origin(), basePath, SCHEME.matcher(rest).lookingAt() ? "./" + rest : rest);
    }

    private static @Nullable WebUrl withAuthority(boolean https, String input) {
        int start = 0;
        while (start < input.length() && isSlash(input.charAt(start))) {
            start++;
        }
        int end = start;
        while (end < input.length() && !isSlash(input.charAt(end)) && input.charAt(end) != '?') {
            end++;
        }
        String authority = input.substring(Math.max(start, input.lastIndexOf('@', end - 1) + 1), end);
        int colon = authority.indexOf(':', authority.startsWith("[") ? authority.indexOf(']') : 0);
        String host = Hosts.parse(colon < 0 ? authority : authority.substring(0, colon));
        int defaultPort = https ? 443 : 80;
        int port = colon < 0 || colon == authority.length() - 1 ? defaultPort : port(authority.substring(colon + 1));
        if (host == null || port <= 0) {
            return null;
        }
        String origin = (https ? "https://" : "http://") + host + (port == defaultPort ? "" : ":" + port);
        return join(origin, STAND_IN_ROOT, STAND_IN_ORIGIN + input.substring(end));
    }

    private static @Nullable WebUrl join(String origin, HttpUrl base, String reference) {
        HttpUrl resolved = base.resolve(reference);
        return resolved == null
                ? null
                : new WebUrl(origin + resolved.toString().substring(STAND_IN_ORIGIN.length()), origin.length());
    }

    private static int port(String digits) {
        int port = 0;
        for (int i = 0; i < digits.length(); i++) {
            char c = digits.charAt(i);
            port = port * 10 + (c - '0');
            if (c < '0' || c > '9' || port > 0xffff) {
                return -1;
            }
        }
        return port;
    }

    /** Drops the fragment, tabs and newlines, and escapes the blanks inside that HttpUrl would trim or drop. */
    private static String clean(String reference) {
        String trimmed = reference.trim();
        StringBuilder clean = new StringBuilder(trimmed.length());
        for (int i = 0; i < trimmed.length() && trimmed.charAt(i) != '#'; ) {
            int c = trimmed.codePointAt(i);
            i += Character.charCount(c);
            if (c == ' ' || c == '\f') {
                Escapes.append(clean, c);
            } else if (Character.getType(c) == Character.SURROGATE) {
                clean.append('\ufffd');
            } else if (c != '\t' && c != '\n' && c != '\r') {
                clean.appendCodePoint(c);
            }
        }
        return clean.toString();
    }

    private static String encodeQuery(String url, Charset charset) {
        int query = url.indexOf('?');
        if (query < 0 || charset.equals(StandardCharsets.UTF_8) || url.chars().allMatch(c -> c < 0x80)) {
            return url;
        }
        CharsetEncoder encoder = charset.newEncoder();
        StringBuilder encoded = new StringBuilder().append(url, 0, query);
        url.substring(query).codePoints().forEach(c -> {
            String character = Character.toString(c);
            if (c < 0x80) {
                encoded.append(character);
            } else if (!encoder.canEncode(character)) {
                encoded.append("%26%23").append(c).append("%3B");
            } else {
                for (byte b : character.getBytes(charset)) {
                    // A trailing byte may be ASCII, and is then left as it is.
                    if (b > ' ' && b != '#') {
                        encoded.append((char) b);
                    } else {
                        Escapes.append(encoded, b & 0xff);
                    }
                }
            }
        });
        return encoded.toString();
    }

    private static boolean isSlash(char c) {
        return c == '/' || c == '\\';
    }
}
