package dev.bloomcrawl.base.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.url.Hosts;
import dev.bloomcrawl.base.url.WebUrl;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okio.Utf8;
import org.jspecify.annotations.Nullable;

/** Chooses each URL's proxy: {@code fetch.proxy} if that is set, and otherwise by the environment's variables, as curl does. */
public record Proxies(
        @Nullable Choice configured,
        @Nullable Choice forHttp,
        @Nullable Choice forHttps,
        List<String> exempt) {
    static final Pattern LOOPBACK = Pattern.compile("(.+\\.)?localhost\\.?|127(\\.\\d+){3}|\\[::1]");
    private static final Pattern RANGE = Pattern.compile("([\\d.]+|[\\da-f.]*:[\\da-f:.]*)(?:/(\\d{1,3}))?");

    /** What a proxy speaks, by the scheme of its URL. */
    public enum Protocol {
        HTTP,
        /** This machine resolves names. */
        SOCKS5,
        /** The proxy resolves names. */
        SOCKS5H
    }

    /**
     * One proxy.
     *
     * @param source the setting or variable that names it, for messages
     * @param address not resolved yet; null if the source names no proxy that can be used
     * @param user empty if it wants none
     */
    public record Choice(
            String source, Protocol protocol, @Nullable InetSocketAddress address, String user, String password) {
        private static final Pattern URL = Pattern.compile("(?is)(?:(http|socks5h?)://)?+(?!.*://)(.*)");
        private static final int SOCKS_PORT = 1080;
        private static final int LONGEST_SOCKS_FIELD = 255;

        static Choice parse(String source, String text) {
            Matcher parts = URL.matcher(text);
            HttpUrl url = parts.matches() ? HttpUrl.parse("http://" + parts.group(2)) : null;
            Choice unusable = new Choice(source, Protocol.HTTP, null, "", "");
            // A / ? or # in the password would make the user's name the host, and a part of the password the port.
            if (url == null || parts.group(2).matches("(?s).*[/?#].*@.*")) {
                return unusable;
            }
            Protocol protocol = Protocol.valueOf(
                    Objects.requireNonNullElse(parts.group(1), "http").toUpperCase(Locale.ROOT));
            boolean socks = protocol != Protocol.HTTP;
            if (socks && Math.max(Utf8.size(url.username()), Utf8.size(url.password())) > LONGEST_SOCKS_FIELD) {
                return unusable;
            }
            int port = socks && !parts.group(2).matches("[^/?#]*:\\d+([/?#].*)?") ? SOCKS_PORT : url.port();
            return new Choice(
                    source,
                    protocol,
                    InetSocketAddress.createUnresolved(url.host(), port),
                    url.username(),
                    url.password());
        }

        /** Returns the value of Proxy-Authorization, or null if it wants none. */
        public @Nullable String authorization() {
            return user.isEmpty() ? null : Credentials.basic(user, password, UTF_8);
        }

        /** Leaves out the password. */
        @Override
        public String toString() {
            return source + "=" + address;
        }
    }

    static Proxies read(Settings.Credentials login, Map<String, String> environment) {
        String exempt = environment.getOrDefault(firstSet(environment, "no_proxy", "NO_PROXY"), "");
        return new Proxies(
                login.proxy(),
                // HTTP_PROXY is not read, as a CGI server sets it from a request's Proxy header.
                choice(environment, "http_proxy", "all_proxy", "ALL_PROXY"),
                choice(environment, "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"),
                List.of(exempt.toLowerCase(Locale.ROOT).split("[,\\s]+", -1)));
    }

    /** Returns null if a URL is asked for directly. */
    public @Nullable Choice of(WebUrl url) {
        if (configured != null) {
            return configured;
        }
        Choice choice = url.isHttps() ? forHttps : forHttp;
        String host = url.host();
        return choice == null
                        || LOOPBACK.matcher(host).matches()
                        || exempt.stream().anyMatch(entry -> covers(entry, host))
                ? null
                : choice;
    }

    /** Returns the value of Proxy-Authorization for each proxy that may be used. */
    List<String> authorizations() {
        return Stream.of(configured, forHttp, forHttps)
                .filter(Objects::nonNull)
                .map(Choice::authorization)
                .filter(Objects::nonNull)
                .toList();
    }

    private static @Nullable Choice choice(Map<String, String> environment, String... names) {
        String name = firstSet(environment, names);
        return name.isEmpty()
                ? null
                : Choice.parse(name, environment.getOrDefault(name, "").strip());
    }

    /** Returns the first of some variables' names that has a value, or the empty string. */
    private static String firstSet(Map<String, String> environment, String... names) {
        return Stream.of(names)
                .filter(name -> !environment.getOrDefault(name, "").isBlank())
                .findFirst()
                .orElse("");
    }

    /** An entry of NO_PROXY is a star, a domain with all below it, an address, or a range of addresses. */
    private static boolean covers(String entry, String host) {
        if (entry.equals("*")) {
            return true;
        }
        if (!Hosts.isAddress(host)) {
            String domain = entry.replaceAll("^\\*?\\.|\\.$", "");
            return !domain.isEmpty() && ("." + host.replaceAll("\\.$", "")).endsWith("." + domain);
        }
        Matcher range = RANGE.matcher(entry.replaceAll("[\\[\\]]", ""));
        if (!range.matches()) {
            return false;
        }
        byte[] first = bytesOf(range.group(1).contains(":") ? "[" + range.group(1) + "]" : range.group(1));
        byte[] address = bytesOf(host);
        int free = range.group(2) == null ? 0 : 8 * address.length - Integer.parseInt(range.group(2));
        return first.length == address.length
                && free >= 0
                && new BigInteger(1, first).xor(new BigInteger(1, address)).bitLength() <= free;
    }

    /** Returns none if it is no address. No name is ever looked up. */
    private static byte[] bytesOf(String literal) {
        WebUrl url = WebUrl.parse("http://" + literal);
        try {
            return url != null && Hosts.isAddress(url.host())
                    ? InetAddress.getByName(url.host()).getAddress()
                    : new byte[0];
        } catch (UnknownHostException e) {
            return new byte[0];
        }
    }
}
