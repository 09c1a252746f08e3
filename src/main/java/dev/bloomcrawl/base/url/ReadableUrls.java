package dev.bloomcrawl.base.url;

import java.lang.Character.UnicodeScript;
import java.net.IDN;
import java.util.Set;
import java.util.regex.Pattern;

/** Shows URLs to people, as a browser's address bar does. */
public final class ReadableUrls {
    private static final Pattern ESCAPES = Pattern.compile("(?:%[89A-Fa-f]\\p{XDigit})++");
    private static final Pattern HOST = Pattern.compile("//[a-z0-9.-]++");
    private static final Pattern PUNYCODE = Pattern.compile("(?<=[/.])xn--[a-z0-9-]++");
    private static final Pattern VISIBLE =
            Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{So}\\p{P}&&[^\\ufffd\\u115f\\u1160\\u3164\\uffa0]]++");

    /** Persian and the scripts of India spell words with these. Between other letters they would only hide a difference. */
    private static final Pattern JOINER =
            Pattern.compile("(?<=[\\p{IsArabic}\\u0900-\\u0dff])[\\u200c\\u200d](?=[\\p{IsArabic}\\u0900-\\u0dff])");

    private static final Set<UnicodeScript> LOOK_ALIKE =
            Set.of(UnicodeScript.LATIN, UnicodeScript.CYRILLIC, UnicodeScript.GREEK);

    private ReadableUrls() {}

    /** Decodes what is not ASCII in a URL, or in a text with URLs. What is invisible stays escaped, and so does a name that mixes alphabets which look alike. */
    public static String of(String url) {
        String named = HOST.matcher(url)
                .replaceAll(host -> PUNYCODE.matcher(host.group()).replaceAll(label -> labelOf(label.group())));
        return ESCAPES.matcher(named).replaceAll(run -> {
            String text = Escapes.decode(run.group());
            return VISIBLE.matcher(JOINER.matcher(text).replaceAll("")).matches() ? text : run.group();
        });
    }

    private static String labelOf(String punycode) {
        String label = IDN.toUnicode(punycode);
        boolean mixes = label.codePoints()
                        .mapToObj(UnicodeScript::of)
                        .filter(LOOK_ALIKE::contains)
                        .distinct()
                        .count()
                > 1;
        return mixes || !label.matches("[\\p{L}\\p{M}\\p{N}-]+") ? punycode : label;
    }
}
