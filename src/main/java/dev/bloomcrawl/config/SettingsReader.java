package dev.bloomcrawl.config;

import dev.bloomcrawl.model.Settings;
import dev.bloomcrawl.model.Settings.DedupMode;
import dev.bloomcrawl.model.Settings.ScopeMode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Checks written values and gives them their types. */
final class SettingsReader {
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\$)?\\{(\\w+)}");
    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern HEADER_VALUE = Pattern.compile("[\\t -~]*");

    private final Map<Key, Value> values;
    private final Map<String, String> environment;

    SettingsReader(Map<Key, Value> values, Map<String, String> environment) {
        this.values = values;
        this.environment = environment;
    }

    Settings read() {
        DedupMode dedupMode = choice(Key.DEDUP_MODE, DedupMode.values());
        return new Settings(
                list(Key.SEEDS, SeedLines::checked),
                path(Key.SEEDS_FILE),
                required(Key.USER_AGENT, SettingsReader::userAgent),
                (int) count(Key.THREADS, 1, 10_000),
                new Settings.Scope(
                        choice(Key.SCOPE_MODE, ScopeMode.values()),
                        list(Key.INCLUDE, SettingsReader::pattern),
                        list(Key.EXCLUDE, SettingsReader::pattern),
                        flag(Key.ALLOW_PRIVATE),
                        ignoredParameters(),
                        flag(Key.TRAPS)),
                new Settings.Limits(
                        count(Key.MAX_PAGES, 1, Long.MAX_VALUE),
                        (int) count(Key.MAX_DEPTH, 0, Integer.MAX_VALUE),
                        count(Key.MAX_PAGES_PER_HOST, 1, Long.MAX_VALUE),
                        optional(Key.MAX_TIME, SettingsReader::period),
                        required(Key.MAX_BODY, text -> (int) Quantities.size(text, 1 << 30))),
                new Settings.Politeness(
                        required(Key.DELAY, Quantities::duration),
                        (int) count(Key.PER_HOST, 1, 10_000),
                        flag(Key.ROBOTS),
                        flag(Key.SITEMAPS)),
                new Settings.Fetch(
                        required(Key.TIMEOUT, SettingsReader::timeout),
                        (int) count(Key.RETRIES, 0, 100),
                        headers(),
                        caFile()),
                new Settings.Dedup(
                        dedupMode,
                        count(Key.EXPECTED_URLS, 1, Long.MAX_VALUE),
                        Objects.requireNonNullElse(
                                optional(Key.FALSE_POSITIVE_RATE, Quantities::rate),
                                dedupMode == DedupMode.EXACT ? 0.001 : 0.000001),
                        required(Key.STRIPES, SettingsReader::stripes)),
                required(Key.CHECKPOINT_INTERVAL, SettingsReader::period),
                new Settings.Output(outputDir(), flag(Key.LINKS)));
    }

    Path outputDir() {
        return Objects.requireNonNull(path(Key.OUTPUT_DIR));
    }

    private List<String> ignoredParameters() {
        List<String> names = list(Key.IGNORE_PARAMS, SettingsReader::parameterName);
        // They must fit in the checkpoint's label.
        if (String.join(",", names).length() > 60_000) {
            throw valueOf(Key.IGNORE_PARAMS)
                    .place()
                    .error("scope.ignore_params: over 60,000 characters; use * to shorten the list");
        }
        return names;
    }

    private boolean flag(Key key) {
        return required(key, text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("expected true or false");
        });
    }

    /** A count that is not given is as large as it can be. */
    private long count(Key key, long least, long most) {
        return Objects.requireNonNullElse(optional(key, text -> Quantities.count(text, least, most)), most);
    }

    private <E extends Enum<E>> E choice(Key key, E[] choices) {
        return required(
                key,
                text -> Arrays.stream(choices)
                        .filter(choice -> choice.name().equalsIgnoreCase(text))
                        .findAny()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "expected one of " + Arrays.toString(choices).toLowerCase(Locale.ROOT))));
    }

    private @Nullable Path path(Key key) {
        return optional(key, text -> {
            if (text.isEmpty()) {
                throw new IllegalArgumentException("expected a path");
            }
            return text.startsWith("~/")
                    ? Path.of(System.getProperty("user.home"), text.substring(2))
                    : valueOf(key).place().folder().resolve(text);
        });
    }

    private @Nullable Path caFile() {
        Path file = path(Key.CA_FILE);
        if (file == null) {
            return null;
        }
        try (InputStream pem = Files.newInputStream(file)) {
            if (CertificateFactory.getInstance("X.509")
                    .generateCertificates(pem)
                    .isEmpty()) {
                throw new CertificateException();
            }
            return file;
        } catch (IOException e) {
            throw valueOf(Key.CA_FILE)
                    .place()
                    .error("fetch.ca_file: "
                            + TextFiles.unreadable(file.toString(), e).getMessage());
        } catch (CertificateException e) {
            throw valueOf(Key.CA_FILE).place().error("fetch.ca_file: " + file + " holds no PEM certificate");
        }
    }

    private Map<String, String> headers() {
        Value value = valueOf(Key.HEADERS);
        Map<String, String> headers = new LinkedHashMap<>();
        if (value instanceof Value.Fields given) {
            given.fields().forEach((name, field) -> {
                if (!HEADER_NAME.matcher(name).matches()) {
                    throw field.place()
                            .error("fetch.headers: a name is not valid; write \"Name: value\", with the space");
                }
                if (!(field.value() instanceof Value.Empty)) {
                    headers.put(
                            name, convert("fetch.headers." + name, field.value(), false, text -> header(name, text)));
                }
            });
        } else if (!(value instanceof Value.Empty)) {
            throw value.place().error("fetch.headers: expected names and values, as in {Accept-Language: en}");
        }
        return Collections.unmodifiableMap(headers);
    }

    private <T> List<T> list(Key key, Function<String, T> type) {
        Value value = valueOf(key);
        List<Value> items = value instanceof Value.Items list ? list.items() : List.of(value);
        return items.stream()
                .filter(item -> !(item instanceof Value.Empty))
                .map(item -> convert(key.path, item, key != Key.SEEDS, type))
                .toList();
    }

    private <T> T required(Key key, Function<String, T> type) {
        return convert(key.path, valueOf(key), true, type);
    }

    private <T> @Nullable T optional(Key key, Function<String, T> type) {
        return valueOf(key) instanceof Value.Empty ? null : required(key, type);
    }

    /** An error quotes the value only if it is {@code harmless} and none of it came from the environment. */
    private <T> T convert(String name, Value value, boolean harmless, Function<String, T> type) {
        if (!(value instanceof Value.Text written)) {
            throw value.place()
                    .error(name + ": expected a single value; quote one that holds \": \" or starts with [ or {");
        }
        String text = written.text();
        try {
            if (text.indexOf('\ufffd') >= 0) {
                throw new IllegalArgumentException("it " + TextFiles.NOT_UTF_8);
            }
            if (text.matches("[\u201c\u201d\u2018\u2019].*") && !name.equals(Key.SEEDS.path)) {
                throw new IllegalArgumentException("it has curly quotes; type straight ones");
            }
            return type.apply(expand(text).replaceAll("^[\\h\\v]+|(?<![\\h\\v])[\\h\\v]+$", ""));
        } catch (IllegalArgumentException e) {
            String shown = harmless && text.length() <= 80 ? " \"" + text + "\"" : "";
            throw value.place().error(name + shown + ": " + e.getMessage());
        }
    }

    private String expand(String text) {
        return VARIABLE.matcher(text).replaceAll(variable -> {
            String found =
                    variable.group(1) != null ? variable.group().substring(1) : environment.get(variable.group(2));
            if (found == null) {
                throw new IllegalArgumentException("the environment variable " + variable.group(2) + " is not set");
            }
            return Matcher.quoteReplacement(found);
        });
    }

    private Value valueOf(Key key) {
        return Objects.requireNonNull(values.get(key));
    }

    private static String header(String name, String value) {
        if (value.equals(Configuration.WITHHELD)) {
            throw new IllegalArgumentException(
                    "this secret was not saved; give it again with --set 'fetch.headers." + name + "=${VARIABLE}'");
        }
        if (!HEADER_VALUE.matcher(value).matches()) {
            throw new IllegalArgumentException("a header's value must be one line of ASCII");
        }
        return value;
    }

    private static String userAgent(String text) {
        if (!text.matches("[a-zA-Z][ -~]*")) {
            throw new IllegalArgumentException("expected one line of ASCII that starts with a name, such as mybot/1.0");
        }
        return text;
    }

    private static String parameterName(String text) {
        if (!text.matches("[!-~&&[^,&=?]]+")) {
            throw new IllegalArgumentException("expected a parameter's name as URLs spell it; write several as [a, b]");
        }
        return text;
    }

    private static Pattern pattern(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("not a regular expression, such as \\.pdf$: " + e.getDescription(), e);
        }
    }

    private static Duration period(String text) {
        Duration period = Quantities.duration(text);
        if (period.toMillis() < 1) {
            throw new IllegalArgumentException("expected at least 1ms");
        }
        return period;
    }

    private static Duration timeout(String text) {
        Duration timeout = period(text);
        if (timeout.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("expected at most 24h");
        }
        return timeout;
    }

    private static int stripes(String text) {
        int stripes = (int) Quantities.count(text, 1, 65_536);
        if (Integer.bitCount(stripes) != 1) {
            throw new IllegalArgumentException("expected a power of two, such as 64");
        }
        return stripes;
    }
}
