package dev.bloomcrawl.base.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.url.WebUrl;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import okhttp3.Credentials;
import org.jspecify.annotations.Nullable;

/** Reads the settings that may hold secrets. No message quotes them. */
record CredentialsReader(Converter converter) {
    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern HEADER_VALUE = Pattern.compile("[\\t -~]*");
    private static final String AUTH = "fetch.auth";
    private static final String EXAMPLE = "[{origin: \"https://example.org\", bearer: \"${TOKEN}\"}]";

    Settings.Credentials read(
            Value proxyValue,
            Value authValue,
            @Nullable Path cookiesFile,
            KeyStore.@Nullable PrivateKeyEntry clientCertificate) {
        Proxies.Choice proxy = proxyValue instanceof Value.Empty
                ? null
                : converter.convert(SettingKey.PROXY.path, proxyValue, false, CredentialsReader::proxy);
        Map<String, Map<String, String>> auth = new LinkedHashMap<>();
        Converter.itemsOf(authValue).forEach(entry -> addAuth(entry, auth));
        return new Settings.Credentials(
                proxy, auth, cookiesFile == null ? List.of() : CookieFile.read(cookiesFile), clientCertificate);
    }

    Map<String, String> headers(String path, Value value) {
        Map<String, String> headers = new LinkedHashMap<>();
        Converter.entriesOf(path, value, "{Accept-Language: en}").forEach((name, field) -> {
            if (!HEADER_NAME.matcher(name).matches()) {
                throw field.place().error(path + ": a name is not valid; write \"Name: value\", with the space");
            }
            String again = path.startsWith(AUTH) ? AUTH + "=" + EXAMPLE : path + "." + name + "=${VARIABLE}";
            if (!(field.value() instanceof Value.Empty)) {
                headers.put(
                        name,
                        converter.convert(
                                path + "." + name,
                                field.value(),
                                false,
                                text -> headerValue(Secrets.required(text, again))));
            }
        });
        return headers;
    }

    /** Reads {@code fetch.login}. Returns null if it is empty. */
    Settings.@Nullable Login signIn(Value value) {
        String path = SettingKey.LOGIN.path;
        String example =
                "{url: \"https://example.org/login\", fields: {user: ann, password: \"${PASSWORD}\"}, signed_in: a.logout}";
        Map<String, Value> parts = Converter.fieldsOf(path, value, example, "url", "fields", "signed_in");
        Map<String, String> fields = new LinkedHashMap<>();
        Converter.entriesOf(
                        path + ".fields",
                        parts.getOrDefault("fields", Value.of(null)),
                        "{user: ann, password: \"${PASSWORD}\"}")
                .forEach((name, field) -> fields.put(
                        name,
                        field.value() instanceof Value.Empty
                                ? ""
                                : converter.convertExactly(
                                        path + ".fields",
                                        field.value(),
                                        text -> Secrets.required(text, path + ".fields." + name + "=${VARIABLE}"))));
        Value url = parts.get("url");
        Value signedIn = parts.get("signed_in");
        if ((url == null) != fields.isEmpty()) {
            throw value.place().error(path + ": a form needs both url and fields, as in " + example);
        }
        return url == null && signedIn == null
                ? null
                : new Settings.Login(
                        url == null ? null : converter.convert(path + ".url", url, false, CredentialsReader::loginUrl),
                        fields,
                        signedIn == null
                                ? null
                                : converter.convert(
                                        path + ".signed_in", signedIn, true, ExtractFieldsReader::selector));
    }

    private void addAuth(Value entry, Map<String, Map<String, String>> auth) {
        Map<String, Value> parts = Converter.fieldsOf(AUTH, entry, EXAMPLE, "origin", "basic", "bearer", "headers");
        Value origin = parts.get("origin");
        Value basic = parts.get("basic");
        Value bearer = parts.get("bearer");
        if (origin == null || parts.size() == 1 || (basic != null && bearer != null)) {
            throw entry.place()
                    .error(AUTH + ": each entry needs an origin, and basic, bearer or headers, as in " + EXAMPLE);
        }
        Map<String, String> headers = headers(AUTH + ".headers", parts.getOrDefault("headers", Value.of(null)));
        if (basic != null) {
            headers.put("Authorization", basic(basic));
        } else if (bearer != null) {
            headers.put("Authorization", secret("bearer", bearer, token -> "Bearer " + headerValue(token)));
        }
        if (auth.put(converter.convert(AUTH + ".origin", origin, false, CredentialsReader::origin), headers) != null) {
            throw origin.place().error(AUTH + ": this origin is given twice");
        }
    }

    private String basic(Value value) {
        if (value instanceof Value.Text) {
            return secret("basic", value, text -> {
                int colon = text.indexOf(':');
                if (colon < 0) {
                    throw new IllegalArgumentException("expected a user and a password, as in \"ann:${PASSWORD}\"");
                }
                return Credentials.basic(text.substring(0, colon), text.substring(colon + 1), UTF_8);
            });
        }
        Map<String, Value> parts = Converter.fieldsOf(
                AUTH + ".basic", value, "{username: ann, password: \"${PASSWORD}\"}", "username", "password");
        Value user = parts.get("username");
        Value password = parts.get("password");
        if (user == null || password == null) {
            throw value.place().error(AUTH + ".basic: expected a username and a password");
        }
        return Credentials.basic(
                secret("basic.username", user, text -> text), secret("basic.password", password, text -> text), UTF_8);
    }

    private String secret(String name, Value value, UnaryOperator<String> type) {
        return converter.convert(AUTH + "." + name, value, false, text -> {
            if (text.isEmpty()) {
                throw new IllegalArgumentException("it is empty");
            }
            return type.apply(Secrets.required(text, AUTH + "=" + EXAMPLE));
        });
    }

    private static WebUrl loginUrl(String text) {
        try {
            return WebUrl.restore(SeedLines.checked(text));
        } catch (IllegalArgumentException quotesTheUrl) {
            throw new IllegalArgumentException(
                    "expected one http(s) URL with no user name, such as https://example.org/login");
        }
    }

    private static String origin(String text) {
        WebUrl url = text.contains("://") ? WebUrl.parse(text) : SeedLines.withScheme(text);
        if (url == null || text.contains("@") || !url.toString().equals(url.origin() + "/")) {
            throw new IllegalArgumentException(
                    "expected a scheme and host without a path, such as https://example.org");
        }
        return url.origin();
    }

    private static Proxies.Choice proxy(String text) {
        Secrets.required(text, "fetch.proxy=${VARIABLE}");
        Proxies.Choice proxy = Proxies.Choice.parse(SettingKey.PROXY.path, text);
        if (proxy.address() == null || !text.matches("(\\w+://)?[^/?#]+/?")) {
            throw new IllegalArgumentException(
                    "expected an http, socks5 or socks5h proxy, as in http://USER:PASSWORD@HOST:PORT, with any / ? # in the password percent-encoded");
        }
        return proxy;
    }

    private static String headerValue(String value) {
        if (!HEADER_VALUE.matcher(value).matches()) {
            throw new IllegalArgumentException("a header's value must be one line of ASCII");
        }
        return value;
    }
}
