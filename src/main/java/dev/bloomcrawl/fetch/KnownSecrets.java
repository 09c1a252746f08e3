package dev.bloomcrawl.fetch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Secrets;
import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.Escapes;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.SignedInScope;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Headers;
import okhttp3.Request;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * The values that an archive must not hold: those in the settings and, in a crawl that signs in, the tokens seen in its
 * exchanges. Each has a placeholder that is the same wherever it occurs. So when a replayed script sends on a token that it was
 * given, it makes the very request that was archived. Texts have one character a byte. Thread-safe.
 */
final class KnownSecrets {
    /** A shorter value could occur in any page by chance. */
    static final int SHORTEST = 8;

    static final int LONGEST = 8192;

    private static final int MOST_BYTES_KEPT = 2 << 20;
    private static final int MOST_WITH_ONE_START = 256;
    private static final int MOST_BYTES_SEARCHED = 1 << 20;
    private static final int FILTER_BITS = 20;

    private static final Pattern TOKEN_NAME = Pattern.compile(
            "(?i)(token|secret|passw(or)?d|pwd|jwt|(api|access|secret|private|session)[-_]?key|sess(ion)?[-_]?id)$");

    /** These often name content, so their values must also look random. */
    private static final Pattern VAGUE_NAME =
            Pattern.compile("(?i)(session|\\bsid|_sid|auth|authorization|bearer|credentials?|[cx]srf|access|refresh)$");

    private static final Pattern SESSION_COOKIE = Pattern.compile("(?i)sess|sid|remember");

    /** What comes from such a path is a token, whatever it is called. It is archived before any use could show that. */
    private static final Pattern ISSUER =
            Pattern.compile("(?i)/([\\w-]*token|refresh|log-?in|sign-?in|o?auth(enticate)?|session)/?$");

    /** The tokens of a list's next page let nobody in. */
    private static final Pattern PAGING_NAME =
            Pattern.compile("(?i)pag(e|ing|ination)|^(next|prev(ious)?)[-_]?token|cursor|continu");

    /** A member of a JSON object, which may itself be in a string. */
    private static final Pattern MEMBER =
            Pattern.compile("[\"']([\\w.-]{1,60})\\\\?[\"']\\s*+:\\s*+\\\\?[\"']((?:[^\"'\\\\]++|\\\\/){1,200}+)");

    private static final Pattern PARAMETER = Pattern.compile("(?:^|[?&#])([\\w.-]{1,60})=([^&#\\s]++)");
    private static final Pattern FORM_PART = Pattern.compile("name=\"([^\"]{1,60})\"\r\n\r\n([^\r]++)");
    private static final Pattern SCRIPT = Pattern.compile("(?is)<script\\b.*?(?:</script|\\z)");
    private static final Pattern LINK_WITH_QUERY =
            Pattern.compile("(?i)\\shref=[\"']?([^\"'<>\\s?]*+\\?[^\"'<>\\s]++)");
    private static final Pattern JWT = Pattern.compile("eyJ[\\w-]++\\.[\\w-]++\\.([\\w-]++)");

    /**
     * One spelling of a secret.
     *
     * @param given it is from the settings
     */
    record Secret(String text, String placeholder, boolean given) {
        /** Leaves out the secret. */
        @Override
        public String toString() {
            return placeholder;
        }
    }

    private final boolean learns;
    private final Map<String, List<Secret>> given = new HashMap<>();
    private final LruCache<List<Secret>> learned = new LruCache<>(MOST_BYTES_KEPT);

    /** Given secrets that are too short or too like a word to be searched for in content. */
    private final List<String> words = new ArrayList<>();

    /** By the hash of a text's first bytes, whether a secret may start so. It spares nearly every look-up. */
    private final AtomicIntegerArray starts;

    KnownSecrets(Settings settings) {
        Set<String> values = settings.output().warc() ? Secrets.valuesIn(settings.fetch()) : Set.of();
        learns = settings.output().warc() && Secrets.areIn(settings.fetch());
        starts = new AtomicIntegerArray(learns || !values.isEmpty() ? 1 << (FILTER_BITS - 5) : 0);
        for (String value : values) {
            if (value.length() < SHORTEST || value.matches("\\p{L}{1,11}")) {
                // A flag or a digit would match the values that tell requests apart.
                words.addAll(value.matches("(?s).{0,3}|true|false") ? List.of() : spellings(value));
            } else {
                // A password may be guessable, so nothing is derived from it.
                for (Secret secret : secretsOf(value, "x".repeat(value.getBytes(UTF_8).length), true)) {
                    given.computeIfAbsent(startOf(secret), start -> new ArrayList<>())
                            .add(secret);
                    noteStart(secret);
                }
            }
        }
    }

    boolean isEmpty() {
        return starts.length() == 0;
    }

    List<String> words() {
        return words;
    }

    /** Returns the longest secret that stands at a place in a text, or null if none does. */
    @Nullable
    Secret at(String text, int index) {
        if (index + SHORTEST > text.length()) {
            return null;
        }
        int bit = bitOf(text, index);
        if ((starts.get(bit >>> 5) & (1 << bit)) == 0) {
            return null;
        }
        String start = text.substring(index, index + SHORTEST);
        return Stream.of(given.get(start), learned.get(start))
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .filter(secret -> text.startsWith(secret.text(), index))
                .max(Comparator.comparingInt((Secret secret) -> secret.text().length())
                        .thenComparing(Secret::given))
                .orElse(null);
    }

    /** Looks for tokens in an exchange. It must see those that are not archived too, as a login's. */
    void learnFrom(Request request, byte @Nullable [] requestBody, FetchResult response) {
        if (!learns) {
            return;
        }
        learnHeaders(request.headers());
        learnHeaders(response.allHeaders());
        learnFields(Objects.requireNonNullElse(request.url().encodedQuery(), ""), PARAMETER);
        if (requestBody != null) {
            learnFields(new String(requestBody, ISO_8859_1), MEMBER, PARAMETER, FORM_PART);
        }
        String type = String.valueOf(response.contentType()).toLowerCase(Locale.ROOT);
        if (type.contains("html")) {
            // What a page only shows, such as an example in a manual, is content.
            String html = startOf(response);
            SCRIPT.matcher(html).results().forEach(script -> learnFields(script.group(), MEMBER));
            learnActionLinks(html, WebUrl.restore(request.url().toString()));
        } else if (type.matches(".*(json|urlencoded|text/plain|^null).*")) {
            String data = startOf(response);
            learnFields(data, MEMBER, PARAMETER);
            if (ISSUER.matcher(request.url().encodedPath()).find()) {
                Stream.concat(
                                Stream.of(data.strip().replaceAll("^\"|\"$", ""))
                                        .filter(whole -> !whole.contains("\"")),
                                MEMBER.matcher(data)
                                        .results()
                                        .filter(member -> !member.group(1).matches("(?i).*id"))
                                        .map(member -> member.group(2).replace("\\/", "/")))
                        .filter(value -> isOpaque(value) && Secrets.looksRandom(value))
                        .forEach(this::learn);
            }
        }
    }

    void learnCookie(String name, String value) {
        if (learns) {
            String plain = Escapes.decode(value.replace("\"", ""));
            if (Secrets.looksRandom(plain)
                    || ((Secrets.isSecretName(name)
                                    || SESSION_COOKIE.matcher(name).find())
                            && isOpaque(plain))) {
                learn(plain);
                learn(value.replace("\"", ""), plain);
            }
        }
    }

    private void learnActionLinks(String html, WebUrl page) {
        LINK_WITH_QUERY
                .matcher(html)
                .results()
                .map(link -> page.resolve(link.group(1).replaceAll("&(?:amp|#0*38|#x26);", "&")))
                .filter(link -> link != null && SignedInScope.actionIn(link) != null)
                .flatMap(SignedInScope::tokensIn)
                .forEach(this::learn);
    }

    private void learnHeaders(Headers headers) {
        for (int i = 0; i < headers.size(); i++) {
            String name = headers.name(i);
            String value = headers.value(i);
            if (name.equalsIgnoreCase("Cookie") || name.equalsIgnoreCase("Set-Cookie")) {
                Stream.of(value.split(";"))
                        .limit(name.equalsIgnoreCase("Cookie") ? Long.MAX_VALUE : 1)
                        .map(pair -> pair.strip().split("=", 2))
                        .filter(pair -> pair.length == 2)
                        .forEach(pair -> learnCookie(pair[0], pair[1]));
            } else if (name.equalsIgnoreCase("Location")) {
                learnFields(value, PARAMETER);
            } else {
                Secrets.valuesInHeader(value)
                        .forEach(token -> learnField(name.equalsIgnoreCase("Authorization") ? "token" : name, token));
            }
        }
    }

    private void learnFields(String text, Pattern... syntaxes) {
        for (Pattern syntax : syntaxes) {
            syntax.matcher(text)
                    .results()
                    .forEach(field -> learnField(
                            field.group(1),
                            syntax.equals(PARAMETER)
                                    ? Escapes.decode(field.group(2))
                                    : field.group(2).replace("\\/", "/")));
        }
    }

    private void learnField(String name, String value) {
        if (isOpaque(value)
                && !PAGING_NAME.matcher(name).find()
                && (TOKEN_NAME.matcher(name).find()
                        || JWT.matcher(value).matches()
                        || (VAGUE_NAME.matcher(name).find() && Secrets.looksRandom(value)))) {
            learn(value);
        }
    }

    /** A label, a date, a number or an address is no token, whatever its name. */
    private static boolean isOpaque(String value) {
        return value.length() >= SHORTEST
                && value.length() <= LONGEST
                && value.matches("(?!/|https?:|\\d{4}-\\d\\d-)[!-~]++")
                && (value.matches("(?=.*\\d).*[A-Za-z].*") || value.matches(".*[A-Za-z]{16}.*"));
    }

    private void learn(String value) {
        learn(value, value);
    }

    /** Learns one spelling of a value. */
    private synchronized void learn(String spelling, String value) {
        // Scripts read a JWT's claims. Without its signature it lets nobody in.
        Matcher jwt = JWT.matcher(value);
        String plain = jwt.matches() ? jwt.group(1) : value;
        String hash = ByteString.encodeUtf8(plain).sha256().hex();
        String placeholder = ("xxxx" + hash.repeat(plain.length() / hash.length() + 1)).substring(0, plain.length());
        for (Secret secret : secretsOf(jwt.matches() ? plain : spelling, placeholder, false)) {
            List<Secret> alike = Stream.concat(
                            Stream.of(secret),
                            Stream.ofNullable(learned.get(startOf(secret))).flatMap(List::stream))
                    .distinct()
                    .limit(MOST_WITH_ONE_START)
                    .toList();
            learned.put(
                    startOf(secret),
                    alike,
                    alike.stream()
                            .mapToLong(each -> 200 + 2L * each.text().length())
                            .sum());
            noteStart(secret);
        }
    }

    /** A placeholder is letters and digits, so it is spelled alike everywhere. */
    private static List<Secret> secretsOf(String value, String placeholder, boolean given) {
        return spellings(value).stream()
                .filter(text -> text.length() >= SHORTEST && text.length() <= LONGEST)
                .map(text -> new Secret(text, placeholder, given))
                .toList();
    }

    /** Returns a value as it is, and as a form, a URL, JSON and HTML spell it. */
    private static List<String> spellings(String value) {
        String form = URLEncoder.encode(value, UTF_8);
        String component = form.replace("+", "%20")
                .replace("%21", "!")
                .replace("%27", "'")
                .replace("%28", "(")
                .replace("%29", ")")
                .replace("%7E", "~");
        String json = value.replace("\\", "\\\\").replace("\"", "\\\"");
        String html = value.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
        return Stream.of(
                        value,
                        form,
                        component,
                        component.replace("'", "%27"),
                        component.replace("%2F", "/"),
                        json,
                        json.replace("/", "\\/"),
                        html)
                .distinct()
                .map(text -> new String(text.getBytes(UTF_8), ISO_8859_1))
                .toList();
    }

    private void noteStart(Secret secret) {
        int bit = bitOf(secret.text(), 0);
        starts.updateAndGet(bit >>> 5, bits -> bits | (1 << bit));
    }

    private static int bitOf(String text, int index) {
        long bytes = 0;
        for (int i = 0; i < SHORTEST; i++) {
            bytes = (bytes << 8) | text.charAt(index + i);
        }
        return (int) ((bytes * 0x9E3779B97F4A7C15L) >>> (64 - FILTER_BITS));
    }

    private static String startOf(Secret secret) {
        return secret.text().substring(0, SHORTEST);
    }

    private static String startOf(FetchResult response) {
        return new String(response.body().start(MOST_BYTES_SEARCHED), ISO_8859_1);
    }
}
