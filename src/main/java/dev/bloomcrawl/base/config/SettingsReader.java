package dev.bloomcrawl.base.config;

import dev.bloomcrawl.base.config.Settings.DedupMode;
import dev.bloomcrawl.base.config.Settings.ScopeMode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks written values and gives them their types. */
final class SettingsReader {
    private final Map<SettingKey, Value> values;
    private final Map<String, String> environment;
    private final Converter converter;

    SettingsReader(Map<SettingKey, Value> values, Map<String, String> environment) {
        this.values = values;
        this.environment = environment;
        this.converter = new Converter(environment);
    }

    Settings read() {
        DedupMode dedupMode = choice(SettingKey.DEDUP_MODE, DedupMode.values());
        CredentialsReader logins = new CredentialsReader(converter);
        Settings.Credentials login = logins.read(
                valueOf(SettingKey.PROXY),
                valueOf(SettingKey.AUTH),
                path(SettingKey.COOKIES_FILE),
                clientCertificate());
        long perHost = count(SettingKey.PER_HOST, 1, 10_000);
        return new Settings(
                list(SettingKey.SEEDS, SeedLines::checked),
                path(SettingKey.SEEDS_FILE),
                required(SettingKey.USER_AGENT, SettingsReader::userAgent),
                (int) count(SettingKey.THREADS, 1, 10_000),
                new Settings.Scope(
                        choice(SettingKey.SCOPE_MODE, ScopeMode.values()),
                        list(SettingKey.INCLUDE, Quantities::pattern),
                        list(SettingKey.EXCLUDE, Quantities::pattern),
                        flag(SettingKey.ASSETS),
                        flag(SettingKey.CHECK_EXTERNAL),
                        flag(SettingKey.ALLOW_PRIVATE),
                        ignoredParameters(),
                        flag(SettingKey.TRAPS),
                        flag(SettingKey.UNSAFE_LINKS),
                        flag(SettingKey.LEARN),
                        firstPatterns(),
                        list(SettingKey.KEEP, Quantities::pattern)),
                new Settings.Limits(
                        count(SettingKey.MAX_PAGES, 1, Long.MAX_VALUE),
                        (int) count(SettingKey.MAX_DEPTH, 0, Integer.MAX_VALUE),
                        count(SettingKey.MAX_PAGES_PER_HOST, 1, Long.MAX_VALUE),
                        optional(SettingKey.MAX_TIME, SettingsReader::period),
                        required(SettingKey.MAX_BODY, text -> (int) Quantities.size(text, 1 << 30))),
                new Settings.Politeness(
                        required(SettingKey.DELAY, Quantities::duration),
                        (int) perHost,
                        (int) Math.max(perHost, count(SettingKey.PER_ADDRESS, 1, 10_000)),
                        flag(SettingKey.ROBOTS),
                        flag(SettingKey.NOFOLLOW),
                        flag(SettingKey.SITEMAPS)),
                new Settings.Fetch(
                        required(SettingKey.TIMEOUT, SettingsReader::timeout),
                        (int) count(SettingKey.RETRIES, 0, 100),
                        required(SettingKey.OUTAGE_WAIT, Quantities::duration),
                        logins.headers(SettingKey.HEADERS.path, valueOf(SettingKey.HEADERS)),
                        caFile(),
                        login,
                        Proxies.read(login, environment),
                        logins.signIn(valueOf(SettingKey.LOGIN))),
                render(),
                new Settings.Dedup(
                        dedupMode,
                        count(SettingKey.EXPECTED_URLS, 1, Long.MAX_VALUE),
                        Objects.requireNonNullElse(
                                optional(SettingKey.FALSE_POSITIVE_RATE, Quantities::rate),
                                dedupMode == DedupMode.EXACT ? 0.001 : 0.000001),
                        required(SettingKey.STRIPES, SettingsReader::stripes),
                        choice(SettingKey.DEDUP_PAGES, Settings.PageDedup.values())),
                required(SettingKey.CHECKPOINT_INTERVAL, SettingsReader::period),
                new Settings.Output(
                        outputDir(),
                        flag(SettingKey.LINKS),
                        flag(SettingKey.AUDIT),
                        flag(SettingKey.TEXT),
                        flag(SettingKey.MARKDOWN),
                        flag(SettingKey.MARKDOWN_LINKS),
                        optional(SettingKey.CONTENT, ExtractFieldsReader::selector),
                        optional(SettingKey.REMOVE, ExtractFieldsReader::selector),
                        flag(SettingKey.METADATA),
                        documents(),
                        ExtractFieldsReader.read(valueOf(SettingKey.EXTRACT), converter),
                        flag(SettingKey.WARC),
                        flag(SettingKey.FILES)),
                new Settings.Check(
                        list(SettingKey.CHECK_IGNORE, Quantities::pattern),
                        list(SettingKey.CHECK_SKIP, text -> text),
                        flag(SettingKey.CHECK_OUTWARD),
                        choice(SettingKey.CHECK_FAIL_ON, Settings.Severity.values()),
                        choice(SettingKey.CHECK_FORMAT, Settings.CheckFormat.values()),
                        path(SettingKey.CHECK_BASELINE),
                        optional(SettingKey.CHECK_BASE_URL, SeedLines::checked),
                        flag(SettingKey.CHECK_CLEAN_URLS),
                        path(SettingKey.CHECK_MOVED_FROM)),
                optional(SettingKey.MONITOR_PORT, text -> (int) Quantities.count(text, 0, 65_535)));
    }

    Path outputDir() {
        return Objects.requireNonNull(path(SettingKey.OUTPUT_DIR));
    }

    private boolean documents() {
        if (flag(SettingKey.DOCUMENTS) && !flag(SettingKey.TEXT) && !flag(SettingKey.MARKDOWN)) {
            throw valueOf(SettingKey.DOCUMENTS)
                    .place()
                    .error("output.documents needs output.text or output.markdown too");
        }
        return flag(SettingKey.DOCUMENTS);
    }

    private Settings.Render render() {
        Settings.RenderMode mode = choice(SettingKey.RENDER_MODE, Settings.RenderMode.values());
        if (flag(SettingKey.SCREENSHOTS) && mode == Settings.RenderMode.OFF) {
            throw valueOf(SettingKey.SCREENSHOTS).place().error("render.screenshots needs a browser; add --render");
        }
        return new Settings.Render(
                mode,
                optional(SettingKey.BROWSER, text -> text),
                (int) count(SettingKey.TABS, 1, 256),
                required(SettingKey.RENDER_TIMEOUT, SettingsReader::timeout),
                optional(SettingKey.WAIT_FOR, ExtractFieldsReader::selector),
                optional(SettingKey.CLICK, ExtractFieldsReader::selector),
                flag(SettingKey.SCROLL),
                flag(SettingKey.SCREENSHOTS));
    }

    private List<String> ignoredParameters() {
        List<String> names = list(SettingKey.IGNORE_PARAMS, SettingsReader::parameterName);
        // They must fit in the checkpoint's label.
        if (String.join(",", names).length() > 60_000) {
            throw valueOf(SettingKey.IGNORE_PARAMS)
                    .place()
                    .error("scope.ignore_params: over 60,000 characters; use * to shorten the list");
        }
        return names;
    }

    private List<Pattern> firstPatterns() {
        List<Pattern> patterns = list(SettingKey.FIRST, Quantities::pattern);
        if (patterns.size() > Settings.Scope.MOST_FIRST) {
            throw valueOf(SettingKey.FIRST)
                    .place()
                    .error("scope.first: over " + Settings.Scope.MOST_FIRST
                            + " patterns; join those of equal rank with |");
        }
        return patterns;
    }

    private boolean flag(SettingKey key) {
        return required(key, Converter::flag);
    }

    /** A count that is not given is as large as it can be. */
    private long count(SettingKey key, long least, long most) {
        return Objects.requireNonNullElse(optional(key, text -> Quantities.count(text, least, most)), most);
    }

    /** A tool that rewrites YAML may have turned a bare off into false. */
    private <E extends Enum<E>> E choice(SettingKey key, E[] choices) {
        return required(
                key,
                text -> Arrays.stream(choices)
                        .filter(choice -> choice.name().equalsIgnoreCase(text.equals("false") ? "off" : text))
                        .findAny()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "expected one of " + Arrays.toString(choices).toLowerCase(Locale.ROOT))));
    }

    private @Nullable Path path(SettingKey key) {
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
        Path file = path(SettingKey.CA_FILE);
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
            throw valueOf(SettingKey.CA_FILE)
                    .place()
                    .error("fetch.ca_file: "
                            + TextFiles.unreadable(file.toString(), e).getMessage());
        } catch (CertificateException e) {
            throw valueOf(SettingKey.CA_FILE).place().error("fetch.ca_file: " + file + " holds no PEM certificate");
        }
    }

    private KeyStore.@Nullable PrivateKeyEntry clientCertificate() {
        Path certificate = path(SettingKey.CLIENT_CERT);
        Path key = path(SettingKey.CLIENT_KEY);
        if (certificate == null) {
            if (key != null) {
                throw valueOf(SettingKey.CLIENT_KEY).place().error("fetch.client_key needs fetch.client_cert too");
            }
            return null;
        }
        Value given = valueOf(SettingKey.CLIENT_CERT_PASSWORD);
        String password = given instanceof Value.Empty
                ? ""
                : converter.convert(
                        SettingKey.CLIENT_CERT_PASSWORD.path,
                        given,
                        false,
                        text -> Secrets.required(text, "fetch.client_cert_password=${VARIABLE}"));
        try {
            return ClientCertificates.read(certificate, key, password);
        } catch (IllegalArgumentException e) {
            throw valueOf(SettingKey.CLIENT_CERT).place().error("fetch.client_cert: " + e.getMessage());
        }
    }

    private <T> List<T> list(SettingKey key, Function<String, T> type) {
        return Converter.itemsOf(valueOf(key)).stream()
                .map(item -> converter.convert(key.path, item, key != SettingKey.SEEDS, type))
                .toList();
    }

    private <T> T required(SettingKey key, Function<String, T> type) {
        return converter.convert(key.path, valueOf(key), true, type);
    }

    private <T> @Nullable T optional(SettingKey key, Function<String, T> type) {
        return valueOf(key) instanceof Value.Empty ? null : required(key, type);
    }

    private Value valueOf(SettingKey key) {
        return Objects.requireNonNull(values.get(key));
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
