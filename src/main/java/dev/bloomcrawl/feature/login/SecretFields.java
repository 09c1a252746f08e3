package dev.bloomcrawl.feature.login;

import dev.bloomcrawl.base.url.Escapes;
import dev.bloomcrawl.base.url.WebUrl;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values of a login's fields that must go into no URL. */
final class SecretFields {
    private static final Pattern SECRET_NAME = Pattern.compile("(?i)pass|pw|secret|token|key|otp|pin|^p$");
    private static final Pattern PUBLIC_NAME =
            Pattern.compile("(?i)user|name|mail|login|account|remember|realm|domain|tenant|lang|^u$");

    /** Such a value may well be a part of some URL by chance, as "admin" is. */
    private static final Pattern WORD_OR_SHORT = Pattern.compile("[a-z]{0,11}|.{0,5}");

    private final List<String> secrets;

    /** A field of an unknown name is taken for a secret, unless its value is too short to be one. */
    SecretFields(Map<String, String> fields) {
        secrets = fields.entrySet().stream()
                .filter(field -> SECRET_NAME.matcher(field.getKey()).find()
                        || (!PUBLIC_NAME.matcher(field.getKey()).find()
                                && field.getValue().length() > 4))
                .map(Map.Entry::getValue)
                .filter(value -> !value.isEmpty())
                .toList();
    }

    /** A secret that could be there by chance counts only as the whole value of a parameter. */
    boolean areIn(WebUrl url) {
        return areIn(url.toString().substring(url.origin().length()));
    }

    /** Takes a path with its query, or the body of a form. */
    boolean areIn(String target) {
        return Stream.of(target, Escapes.decode(target), Escapes.decode(target.replace('+', ' ')))
                .anyMatch(text -> secrets.stream()
                        .anyMatch(secret -> WORD_OR_SHORT.matcher(secret).matches()
                                ? (text + "&").contains("=" + secret + "&")
                                : text.contains(secret)));
    }
}
