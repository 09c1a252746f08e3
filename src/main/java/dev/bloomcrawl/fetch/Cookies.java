package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.url.Hosts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.Cookie;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Cookies by RFC 6265, kept by registrable domain. Every change is saved at once, so memory is only a bounded cache.
 * Session cookies last as long as the crawl, across restarts.
 */
public final class Cookies {
    private static final int MAX_COOKIE_LENGTH = 4096;
    private static final int MAX_PER_DOMAIN = 180;
    private static final int MAX_DOMAIN_LENGTH = 64 << 10;

    private final Function<String, @Nullable String> load;
    private final BiConsumer<String, String> save;
    private final Map<String, List<Cookie>> given;
    private final Predicate<String> getsGiven;
    private final LruCache<List<Cookie>> jars;

    /**
     * Takes the functions that load and save the cookies of one domain, as text.
     *
     * @param given the user's own, which are never saved, and which yield to those that a site sets
     * @param getsGiven tells the domains that are sent those. A browser's file also holds the sessions of unrelated sites
     */
    public Cookies(
            List<Cookie> given,
            Predicate<String> getsGiven,
            Function<String, @Nullable String> load,
            BiConsumer<String, String> save,
            long cacheBytes) {
        this.jars = new LruCache<>(cacheBytes);
        this.given = given.stream().collect(Collectors.groupingBy(cookie -> Hosts.registrableDomain(cookie.domain())));
        this.getsGiven = getsGiven;
        this.load = load;
        this.save = save;
    }

    /**
     * Returns the Cookie header for a request, or null if there is none.
     *
     * @param staysLocal the request does not leave this machine, so it gets Secure cookies even without TLS, as in a browser
     */
    @Nullable
    String header(String domain, HttpUrl url, boolean staysLocal) {
        if (jarOf(domain).isEmpty() && !given.containsKey(domain)) {
            return null;
        }
        HttpUrl asked = staysLocal ? url.newBuilder().scheme("https").build() : url;
        String header = current(domain)
                .filter(cookie -> cookie.matches(asked))
                .sorted(Comparator.comparingInt(cookie -> -cookie.path().length()))
                .map(cookie -> cookie.name() + "=" + cookie.value())
                .collect(Collectors.joining("; "));
        return header.isEmpty() ? null : header;
    }

    /** Returns the cookies of a host's domain that are not HttpOnly. */
    List<Cookie> readableAt(String host) {
        return current(Hosts.registrableDomain(host))
                .filter(cookie -> !cookie.httpOnly())
                .toList();
    }

    /** Joins two Cookie headers. Of two cookies with one name, the first header's is kept. */
    static @Nullable String merge(@Nullable String first, @Nullable String second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        Set<String> names = Stream.of(first.split(";"))
                .map(pair -> pair.split("=", 2)[0].strip())
                .collect(Collectors.toSet());
        return Stream.of(second.split(";"))
                .map(String::strip)
                .filter(pair -> !names.contains(pair.split("=", 2)[0]))
                .reduce(first, (header, pair) -> header + "; " + pair);
    }

    private List<Cookie> givenTo(String domain) {
        List<Cookie> own = given.get(domain);
        return own != null && getsGiven.test(domain) ? own : List.of();
    }

    private Stream<Cookie> current(String domain) {
        List<Cookie> jar = jarOf(domain);
        long now = System.currentTimeMillis();
        return Stream.concat(
                        givenTo(domain).stream().filter(cookie -> jar.stream().noneMatch(set -> replaces(set, cookie))),
                        jar.stream())
                .filter(cookie -> cookie.expiresAt() > now);
    }

    void remember(String domain, HttpUrl url, Headers response, Predicate<Cookie> wanted) {
        if (response.get("Set-Cookie") != null) {
            update(
                    domain,
                    response.values("Set-Cookie").stream()
                            .map(header -> parseHeader(url, header))
                            .filter(Objects::nonNull)
                            .filter(wanted)
                            .toList());
        }
    }

    /** OkHttp drops a cookie whose name or value is not ASCII. Browsers keep it, so OkHttp is shown only its attributes. */
    private static @Nullable Cookie parseHeader(HttpUrl url, String header) {
        String pair = header.split(";", 2)[0];
        int equals = pair.indexOf('=');
        if (equals < 0 || pair.substring(0, equals).isBlank() || pair.chars().anyMatch(c -> c < ' ' || c == 0x7f)) {
            return Cookie.parse(url, header);
        }
        Cookie attributes = Cookie.parse(url, "name=" + header.substring(pair.length()));
        return attributes == null
                ? null
                : attributes
                        .newBuilder()
                        .name(trimmed(pair.substring(0, equals)))
                        .value(trimmed(pair.substring(equals + 1)))
                        .build();
    }

    /** OkHttp refuses any kind of space at the ends. */
    private static String trimmed(String text) {
        return text.replaceAll("^[\\h\\v]++|(?<![\\h\\v])[\\h\\v]++$", "");
    }

    private synchronized void update(String domain, List<Cookie> received) {
        List<Cookie> before = jarOf(domain);
        List<Cookie> jar = new ArrayList<>(before);
        for (Cookie cookie : received) {
            if (length(cookie) <= MAX_COOKIE_LENGTH
                    && (cookie.path() + cookie.value()).chars().allMatch(c -> c >= ' ')) {
                jar.removeIf(old -> replaces(cookie, old));
                jar.add(cookie);
            }
        }
        long now = System.currentTimeMillis();
        // A deleted cookie stays, expired, if it must go on hiding one of the user's.
        jar.removeIf(cookie -> cookie.expiresAt() <= now
                && given.getOrDefault(domain, List.of()).stream().noneMatch(own -> replaces(cookie, own)));
        int length = jar.stream().mapToInt(Cookies::length).sum();
        while (jar.size() > MAX_PER_DOMAIN || length > MAX_DOMAIN_LENGTH) {
            length -= length(jar.remove(0));
        }
        if (!jar.equals(before)) {
            save.accept(domain, jar.stream().map(Cookies::format).collect(Collectors.joining("\n")));
            cache(domain, jar);
        }
    }

    private List<Cookie> jarOf(String domain) {
        List<Cookie> jar = jars.get(domain);
        return jar != null ? jar : loadJar(domain);
    }

    private synchronized List<Cookie> loadJar(String domain) {
        String saved = load.apply(domain);
        List<Cookie> jar =
                saved == null ? List.of() : saved.lines().map(Cookies::parse).toList();
        cache(domain, jar);
        return jar;
    }

    private void cache(String domain, List<Cookie> jar) {
        jars.put(
                domain,
                jar,
                200 + jar.stream().mapToLong(cookie -> 250 + length(cookie)).sum());
    }

    private static boolean replaces(Cookie one, Cookie other) {
        return one.name().equals(other.name())
                && one.domain().equals(other.domain())
                && one.path().equals(other.path());
    }

    private static int length(Cookie cookie) {
        return cookie.name().length() + cookie.value().length() + cookie.path().length();
    }

    private static String format(Cookie cookie) {
        return String.join(
                "\t",
                cookie.domain(),
                String.valueOf(cookie.hostOnly()),
                cookie.path(),
                String.valueOf(cookie.secure()),
                String.valueOf(cookie.expiresAt()),
                cookie.name(),
                cookie.value(),
                String.valueOf(cookie.httpOnly()));
    }

    private static Cookie parse(String line) {
        String[] fields = line.split("\t", -1);
        Cookie.Builder cookie = new Cookie.Builder()
                .path(fields[2])
                .expiresAt(Long.parseLong(fields[4]))
                .name(fields[5])
                .value(fields[6]);
        // Format version 1 did not store this, so its cookies are kept from scripts.
        if (fields.length < 8 || Boolean.parseBoolean(fields[7])) {
            cookie.httpOnly();
        }
        if (Boolean.parseBoolean(fields[3])) {
            cookie.secure();
        }
        return (Boolean.parseBoolean(fields[1]) ? cookie.hostOnlyDomain(fields[0]) : cookie.domain(fields[0])).build();
    }
}
