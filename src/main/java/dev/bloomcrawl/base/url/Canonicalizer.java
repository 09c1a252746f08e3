package dev.bloomcrawl.base.url;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The form in which URLs are compared: RFC 3986 section 6.2.2, without a host's final dot or the ignored parameters.
 * Changing it changes fingerprints, and so the store's format.
 */
public final class Canonicalizer {
    private static final boolean[] UNRESERVED = Escapes.alphanumericsAnd("-._~");
    private static final boolean[] LEGAL = Escapes.alphanumericsAnd("-._~!$&'()*+,;=:@/?");
    private static final boolean[] ORDINARY = Escapes.alphanumericsAnd("-._~!$&'()*+,=:@/");

    private static final Canonicalizer IGNORING_NONE = new Canonicalizer(List.of());

    private static final Pattern LABEL = Pattern.compile("(?:^| )ignore=(\\S*)");

    private final Pattern ignored;
    private final String label;

    /** Takes the names of parameters to leave out, in any case; {@code *} stands for any run of characters. */
    public Canonicalizer(List<String> ignoredParameters) {
        label = "ignore=" + String.join(",", ignoredParameters);
        String names = ignoredParameters.stream()
                .map(name -> Pattern.quote(normalizeEscapes(name)).replace("*", "\\E[^=]*\\Q"))
                .collect(Collectors.joining("|"));
        ignored = Pattern.compile(names.isEmpty() ? "(?!)" : "(?:" + names + ")(?:=|$)", Pattern.CASE_INSENSITIVE);
    }

    /** Returns the one whose {@link #label} is a word of a text, or null if the text has no such word. */
    public static @Nullable Canonicalizer fromLabel(String text) {
        Matcher word = LABEL.matcher(text);
        return word.find()
                ? new Canonicalizer(Arrays.stream(word.group(1).split(",", -1))
                        .filter(name -> !name.isEmpty())
                        .toList())
                : null;
    }

    /** Returns one word by which a filter file can say how its URLs are compared. */
    public String label() {
        return label;
    }

    public Fingerprint fingerprint(WebUrl url) {
        byte[] text = url.toString().getBytes(StandardCharsets.ISO_8859_1);
        return text[url.hostEnd() - 1] != '.' && isOrdinary(text, url.pathStart())
                ? Fingerprint.of(text)
                : Fingerprint.of(canonical(url));
    }

    /** Returns a URL without its ignored parameters, or null if it has none. */
    public @Nullable WebUrl withoutIgnoredParameters(WebUrl url) {
        WebUrl canonical = WebUrl.restore(canonical(url));
        return canonical.toString().equals(IGNORING_NONE.canonical(url))
                ? null
                : WebUrl.restore(url.origin() + canonical.toString().substring(canonical.pathStart()));
    }

    public String canonical(WebUrl url) {
        if (url.hasRoute()) {
            return canonical(url.withoutRoute()) + "#"
                    + normalizeEscapes(url.route().substring(1));
        }
        String text = url.toString();
        int hostEnd = url.hostEnd();
        boolean dotted = text.charAt(hostEnd - 1) == '.';
        if (!dotted && isOrdinary(text.getBytes(StandardCharsets.ISO_8859_1), url.pathStart())) {
            return text;
        }
        StringBuilder canonical = new StringBuilder(text.length())
                .append(text, 0, dotted ? hostEnd - 1 : hostEnd)
                .append(text, hostEnd, url.pathStart())
                .append(withoutIgnoredPathParameters(normalizeEscapes(url.path())));
        if (url.pathEnd() < text.length()) {
            StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
            for (String parameter :
                    normalizeEscapes(text.substring(url.pathEnd() + 1)).split("&", -1)) {
                if (!ignored.matcher(parameter).lookingAt()) {
                    query.add(parameter);
                }
            }
            canonical.append(query);
        }
        return canonical.toString();
    }

    /** Servlet containers put the session in the path, as in {@code /cart;jsessionid=1}. */
    private String withoutIgnoredPathParameters(String path) {
        if (path.indexOf(';') < 0) {
            return path;
        }
        StringJoiner segments = new StringJoiner("/");
        for (String segment : path.split("/", -1)) {
            String[] parts = segment.split(";", -1);
            StringJoiner kept = new StringJoiner(";").add(parts[0]);
            for (int i = 1; i < parts.length; i++) {
                if (!ignored.matcher(parts[i]).lookingAt()) {
                    kept.add(parts[i]);
                }
            }
            String shorter = kept.toString();
            segments.add(shorter.equals(".") || shorter.equals("..") ? segment : shorter);
        }
        return segments.toString();
    }

    private static boolean isOrdinary(byte[] text, int from) {
        for (int i = from; i < text.length; i++) {
            if (!ORDINARY[text[i]]) {
                return false;
            }
        }
        return true;
    }

    private static String normalizeEscapes(String text) {
        StringBuilder normal = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); ) {
            int escaped = Escapes.octetAt(text, i);
            int octet = escaped < 0 ? text.charAt(i) : escaped;
            if (octet < 0x80 && (escaped < 0 ? LEGAL : UNRESERVED)[octet]) {
                normal.append((char) octet);
            } else {
                Escapes.append(normal, octet);
            }
            i += escaped < 0 ? 1 : 3;
        }
        return normal.toString();
    }
}
