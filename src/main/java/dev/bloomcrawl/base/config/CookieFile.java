package dev.bloomcrawl.base.config;

import dev.bloomcrawl.model.ConfigException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Cookie;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a Netscape cookies.txt, as curl, wget and browser extensions write it. No message quotes it. */
final class CookieFile {
    private static final String HTTP_ONLY = "#HttpOnly_";
    private static final String FIELDS =
            "(?i)\\.?(\\S+?)(?:(?<!:):\\d+)?_(true|false)_(/PATH*)_(true|false)_(?:(\\d{1,18})(?:\\.\\d*)?_|-1_)?(NAME+)(?:_([^\\p{Cntrl}]*))?";

    /** With tabs between the fields, a path or a name may hold spaces. */
    private static final Pattern TABBED = Pattern.compile(
            FIELDS.replace("_", "\\t+").replace("PATH", "[^\\p{Cntrl}]").replace("NAME", "[^\\p{Cntrl}=;]"));

    /** An editor or a terminal may have turned the tabs into spaces. */
    private static final Pattern SPACED =
            Pattern.compile(FIELDS.replace("_", "\\h+").replace("PATH", "\\S").replace("NAME", "[^\\s=;]"));

    private static final Logger LOG = LoggerFactory.getLogger(CookieFile.class);

    private CookieFile() {}

    /** A line that holds no cookie is passed over, as by curl: a browser's file has odd ones from any site. */
    static List<Cookie> read(Path file) {
        List<String> lines = TextFiles.readAll(file).lines().toList();
        List<Cookie> cookies = new ArrayList<>();
        List<Integer> odd = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            boolean httpOnly = line.startsWith(HTTP_ONLY);
            line = httpOnly ? line.substring(HTTP_ONLY.length()) : line;
            Cookie cookie = line.startsWith("#") ? null : parse(line);
            if (cookie != null) {
                cookies.add(httpOnly ? cookie.newBuilder().httpOnly().build() : cookie);
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                odd.add(i + 1);
            }
        }
        if (cookies.isEmpty()) {
            throw new ConfigException(
                    odd.isEmpty()
                            ? file + " holds no cookie; export it again while you are logged in"
                            : file + ":" + odd.get(0)
                                    + ": not a line of a Netscape cookies.txt, which has seven fields: domain, subdomains, path, secure, expiry, name and value");
        }
        if (!odd.isEmpty()) {
            LOG.warn("{}:{} holds no cookie that can be sent; lines passed over: {}", file, odd.get(0), odd.size());
        }
        return cookies;
    }

    private static @Nullable Cookie parse(String line) {
        Matcher fields = Stream.of(TABBED, SPACED)
                .map(form -> form.matcher(line))
                .filter(Matcher::matches)
                .findFirst()
                .orElse(null);
        try {
            return fields == null ? null : cookieOf(fields);
        } catch (IllegalArgumentException oddDomainOrName) {
            return null;
        }
    }

    private static Cookie cookieOf(Matcher fields) {
        Cookie.Builder cookie = new Cookie.Builder()
                .path(fields.group(3))
                .name(fields.group(6))
                .value(Objects.requireNonNullElse(fields.group(7), "").strip());
        long expiry = fields.group(5) == null ? 0 : Long.parseLong(fields.group(5));
        if (expiry > 0) {
            cookie.expiresAt(TimeUnit.SECONDS.toMillis(expiry));
        }
        if (Boolean.parseBoolean(fields.group(4))) {
            cookie.secure();
        }
        return (Boolean.parseBoolean(fields.group(2))
                        ? cookie.domain(fields.group(1))
                        : cookie.hostOnlyDomain(fields.group(1)))
                .build();
    }
}
