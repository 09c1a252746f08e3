package dev.bloomcrawl.base.config;

import dev.bloomcrawl.base.config.Value.Field;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okio.ByteString;

/** Tells which settings are secrets, and keeps out of the saved settings each secret that was given outright, and not as {@code ${NAME}}. */
public final class Secrets {
    private static final String WITHHELD = "<secret, not saved>";
    private static final Pattern SECRET_HEADER =
            Pattern.compile("(?i)auth|cookie|token|secret|key|pass|session|credential|signature|jwt|csrf|xsrf");
    private static final Pattern SECRET_FIELD = Pattern.compile("(?i)pass|pw|secret|token|key|otp|pin|^p$");
    private static final Pattern USER_FIELD = Pattern.compile("(?i)user|name|mail|remember|^(u|log|login|id)$");
    private static final Pattern SCHEME = Pattern.compile("(?i)^(bearer|basic|token) ");
    private static final Pattern LONG_RUN = Pattern.compile("[A-Za-z0-9]{12,}");
    private static final String VARIABLES = "(\\$\\{\\w+}[:;]? ?)+";
    private static final Pattern IN_HEADER = Pattern.compile("((?i:bearer|basic|token) |\\w+=)?" + VARIABLES);
    private static final Pattern IN_BASIC = Pattern.compile("([^:]*:)?" + VARIABLES);
    private static final Pattern IN_PROXY = Pattern.compile("[^@]*|(\\w+://)?([^:@]*:)?" + VARIABLES + "@[^@]*");

    private Secrets() {}

    static Value withheld(SettingKey key, Value value) {
        return switch (key) {
            case HEADERS ->
                eachField(
                        value,
                        (name, header) -> header instanceof Value.Text text
                                        && isSecretHeader(name, text.text().replaceAll(VARIABLES, ""))
                                ? unless(IN_HEADER, header)
                                : header);
            case LOGIN -> eachField(value, (name, part) -> name.equals("fields") ? withheldFromForm(part) : part);
            case CLIENT_CERT_PASSWORD -> unless(Pattern.compile(VARIABLES), value);
            case PROXY -> unless(IN_PROXY, value);
            case AUTH ->
                value instanceof Value.Items list
                        ? new Value.Items(
                                list.items().stream()
                                        .map(Secrets::withheldFromAuth)
                                        .toList(),
                                list.place())
                        : withheldFromAuth(value);
            default -> value;
        };
    }

    /** Refuses what stands in for a secret, and names the setting that gives it again. */
    static String required(String text, String setting) {
        if (text.equals(WITHHELD)) {
            throw new IllegalArgumentException("this secret was not saved; give it again with --set '" + setting + "'");
        }
        return text;
    }

    /** A password's field may have any name. So unless a variable shows which it is, only a user's name is saved. */
    private static Value withheldFromForm(Value form) {
        boolean hasVariable = Yaml.write(form).contains("${");
        return eachField(
                form,
                (name, value) -> SECRET_FIELD.matcher(name).find()
                                || !(hasVariable || USER_FIELD.matcher(name).find())
                        ? unless(Pattern.compile(VARIABLES), value)
                        : value);
    }

    private static Value withheldFromAuth(Value entry) {
        return eachField(entry, (name, value) -> switch (name) {
            case "origin", "user", "username" -> value;
            case "basic" -> value instanceof Value.Fields ? withheldFromAuth(value) : unless(IN_BASIC, value);
            case "headers" -> eachField(value, (header, text) -> unless(IN_HEADER, text));
            default -> unless(Pattern.compile(VARIABLES), value);
        });
    }

    /** Returns whether a header of this name usually holds a credential. */
    public static boolean isSecretName(String header) {
        return SECRET_HEADER.matcher(header).find();
    }

    /** Returns whether a configured header holds a credential, by its name or by its value. */
    public static boolean isSecretHeader(String name, String value) {
        return isSecretName(name) || SCHEME.matcher(value).lookingAt() || looksRandom(value);
    }

    /** Returns whether a text holds a long run of letters and digits, as keys do and words, dates and numbers do not. */
    public static boolean looksRandom(String text) {
        return LONG_RUN.matcher(text)
                .results()
                .map(MatchResult::group)
                .anyMatch(run ->
                        run.chars().anyMatch(Character::isDigit) && run.chars().anyMatch(Character::isLetter));
    }

    /** Returns whether the crawl is given anything to sign in with. */
    public static boolean areIn(Settings.Fetch fetch) {
        Settings.Credentials login = fetch.credentials();
        return fetch.login() != null
                || !login.auth().isEmpty()
                || !login.cookies().isEmpty()
                || login.clientCertificate() != null
                || fetch.headers().entrySet().stream()
                        .anyMatch(header -> isSecretHeader(header.getKey(), header.getValue()));
    }

    /** Returns the passwords and tokens in the settings, without the cookies. */
    public static Set<String> valuesIn(Settings.Fetch fetch) {
        Set<String> values = new HashSet<>();
        Stream.concat(Stream.of(fetch.headers()), fetch.credentials().auth().values().stream())
                .forEach(headers -> headers.forEach((name, value) -> {
                    if (isSecretHeader(name, value) && !name.equalsIgnoreCase("Cookie")) {
                        values.addAll(valuesInHeader(value));
                    }
                }));
        fetch.proxies().authorizations().forEach(header -> values.addAll(valuesInHeader(header)));
        if (fetch.login() != null) {
            fetch.login().fields().forEach((name, value) -> {
                if (SECRET_FIELD.matcher(name).find()
                        || (!USER_FIELD.matcher(name).find() && looksRandom(value))) {
                    values.add(value);
                }
            });
        }
        values.remove("");
        return values;
    }

    /** Returns a header's value without a scheme such as Bearer, and for Basic also the password in it. */
    public static List<String> valuesInHeader(String value) {
        String token = SCHEME.matcher(value).replaceFirst("").strip();
        ByteString pair = value.regionMatches(true, 0, "Basic ", 0, 6) ? ByteString.decodeBase64(token) : null;
        // An API key may stand in the user's place.
        return pair == null
                ? List.of(token)
                : Stream.of(
                                token,
                                pair.utf8().replaceFirst("^[^:]*:", ""),
                                pair.utf8().replaceFirst(":.*", ""))
                        .filter(part -> !pair.utf8().startsWith(part + ":") || looksRandom(part))
                        .toList();
    }

    private static Value unless(Pattern harmless, Value value) {
        return value instanceof Value.Text text
                        && !harmless.matcher(text.text()).matches()
                ? new Value.Text(WITHHELD, value.place())
                : value;
    }

    private static Value eachField(Value value, BiFunction<String, Value, Value> change) {
        if (!(value instanceof Value.Fields mapping)) {
            return value;
        }
        Map<String, Field> fields = new LinkedHashMap<>(mapping.fields());
        fields.replaceAll((name, field) -> new Field(change.apply(name, field.value()), field.place()));
        return new Value.Fields(fields, value.place());
    }
}
