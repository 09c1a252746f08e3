package dev.bloomcrawl.config;

import dev.bloomcrawl.model.ConfigException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Cookie;
import okhttp3.HttpUrl;

/** Reads a Netscape cookies.txt, as curl, wget and browser extensions write it. No message quotes it. */
final class CookieFile {
    private static final String HTTP_ONLY = "#HttpOnly_";
    private static final Pattern LINE = Pattern.compile(
            "(?i)\\.?([^\\s:]+)(?::\\d+)?\\h+(true|false)\\h+(/\\S*)\\h+(true|false)\\h+(?:(\\d{1,18})(?:\\.\\d*)?\\h+|-1\\h+)?([^\\s=;]+)(?:\\h+([^\\p{Cntrl}]*))?");

    private CookieFile() {}

    static List<Cookie> read(Path file) {
        List<String> lines = TextFiles.readAll(file).lines().toList();
        List<Cookie> cookies = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            boolean httpOnly = line.startsWith(HTTP_ONLY);
            line = httpOnly ? line.substring(HTTP_ONLY.length()) : line;
            if (!line.isEmpty() && !line.startsWith("#")) {
                Cookie cookie = parse(line, file + ":" + (i + 1));
                cookies.add(httpOnly ? cookie.newBuilder().httpOnly().build() : cookie);
            }
        }
        if (cookies.isEmpty()) {
            throw new ConfigException(file + " holds no cookie; export it again while you are logged in");
        }
        return cookies;
    }

    private static Cookie parse(String line, String place) {
        Matcher fields = LINE.matcher(line);
        if (!fields.matches()
                || HttpUrl.parse("http://" + fields.group(1)) == null
                || fields.group(1).matches(".*[/@?#\\\\].*")) {
            throw new ConfigException(
                    place
                            + ": not a line of a Netscape cookies.txt, which has seven fields: domain, subdomains, path, secure, expiry, name and value");
        }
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
