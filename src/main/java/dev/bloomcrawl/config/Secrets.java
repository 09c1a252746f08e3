package dev.bloomcrawl.config;

import dev.bloomcrawl.config.Value.Field;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** Keeps out of the saved settings each secret that was given outright, and not as {@code ${NAME}}. */
public final class Secrets {
    private static final String WITHHELD = "<secret, not saved>";
    private static final Pattern SECRET_HEADER =
            Pattern.compile("(?i)auth|cookie|token|secret|key|pass|session|credential|signature|jwt|csrf|xsrf");
    private static final Pattern SECRET_FIELD = Pattern.compile("(?i)pass|pw|secret|token|key|otp|pin|^p$");
    private static final Pattern USER_FIELD = Pattern.compile("(?i)user|name|mail|remember|^(u|log|login|id)$");
    private static final String VARIABLES = "(\\$\\{\\w+}[:;]? ?)+";
    private static final Pattern IN_HEADER = Pattern.compile("((?i:bearer|basic|token) |\\w+=)?" + VARIABLES);
    private static final Pattern IN_BASIC = Pattern.compile("([^:]*:)?" + VARIABLES);
    private static final Pattern IN_PROXY = Pattern.compile("[^@]*|(\\w+://)?([^:@]*:)?" + VARIABLES + "@[^@]*");

    private Secrets() {}

    static Value withheld(SettingKey key, Value value) {
        return switch (key) {
            case HEADERS ->
                eachField(value, (name, header) -> isSecretHeader(name, header) ? unless(IN_HEADER, header) : header);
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

    private static boolean isSecretHeader(String name, Value value) {
        return isSecretName(name)
                || (value instanceof Value.Text text && text.text().matches("(?i)(bearer|basic) .*"));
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
