package dev.bloomcrawl.base.url;

import java.util.Locale;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Host names and addresses, by the WHATWG host parser. */
public final class Hosts {
    /** Far above what DNS allows, and low enough that Punycode's quadratic cost does not matter. */
    private static final int MAX_LENGTH = 1024;

    private static final String FORBIDDEN = "#%/:<>?@[\\]^|";
    private static final Pattern NUMBER = Pattern.compile("[0-9]+|0x[0-9a-f]*");

    private Hosts() {}

    /** Returns whether a host, as {@link WebUrl#host} gives it, is an IP address. */
    public static boolean isAddress(String host) {
        return host.startsWith("[") || endsInNumber(host);
    }

    /** Returns the domain that can be registered, as in {@code example.co.uk}. An address stands for itself. */
    public static String registrableDomain(String host) {
        HttpUrl url = isAddress(host) ? null : HttpUrl.parse("http://" + host);
        String domain = url == null ? null : url.topPrivateDomain();
        return domain == null ? host : domain;
    }

    /** Returns the host as a browser writes it, or null if it is invalid or has an empty label. */
    static @Nullable String parse(String input) {
        if (input.length() > MAX_LENGTH) {
            return null;
        }
        if (input.startsWith("[")) {
            String address = input.endsWith("]") && input.indexOf('%') < 0 ? byHttpUrl(input) : null;
            return address == null || address.indexOf(':') < 0 ? address : "[" + address + "]";
        }
        String decoded = input.indexOf('%') < 0 ? input : Escapes.decode(input);
        String name = decoded.chars().allMatch(c -> c < 0x80) ? decoded.toLowerCase(Locale.ROOT) : byHttpUrl(decoded);
        if (name == null
                || name.isEmpty()
                || name.startsWith(".")
                || name.contains("..")
                || name.chars().anyMatch(c -> c <= ' ' || c == 0x7f || FORBIDDEN.indexOf(c) >= 0)) {
            return null;
        }
        String undotted = name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
        return endsInNumber(undotted) ? ipv4(undotted.split("\\.", -1)) : name;
    }

    private static @Nullable String byHttpUrl(String host) {
        if (host.indexOf('%') >= 0) {
            return null;
        }
        try {
            return new HttpUrl.Builder().scheme("http").host(host).build().host();
        } catch (IllegalArgumentException invalid) {
            return null;
        }
    }

    private static boolean endsInNumber(String name) {
        return NUMBER.matcher(name)
                .region(name.lastIndexOf('.') + 1, name.length())
                .matches();
    }

    private static @Nullable String ipv4(String[] parts) {
        if (parts.length > 4) {
            return null;
        }
        long address = 0;
        for (int i = 0; i < parts.length; i++) {
            // The last number fills all the bytes that are left.
            int bits = i < parts.length - 1 ? 8 : 32 - 8 * i;
            long number = number(parts[i]);
            if (number < 0 || number >= 1L << bits) {
                return null;
            }
            address = (address << bits) | number;
        }
        return (address >> 24) + "." + ((address >> 16) & 255) + "." + ((address >> 8) & 255) + "." + (address & 255);
    }

    private static long number(String part) {
        int radix = part.startsWith("0x") ? 16 : part.startsWith("0") ? 8 : 10;
        long value = 0;
        for (int i = radix == 16 ? 2 : 0; i < part.length(); i++) {
            int digit = Character.digit(part.charAt(i), radix);
            value = value * radix + digit;
            if (digit < 0 || value >= 1L << 32) {
                return -1;
            }
        }
        return value;
    }
}
