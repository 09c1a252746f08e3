package dev.bloomcrawl.pipeline.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bloomcrawl.base.url.WebUrl;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds what a style sheet refers to: each {@code url()}, and the strings of {@code @import} and {@code image-set()}. */
public final class CssLinks {
    private static final Pattern DECLARED = Pattern.compile("@charset \"([^\"]+)\";");

    /** Takes a reference, and where its token starts and ends in the text. */
    public interface Found {
        void accept(String reference, int start, int end);
    }

    private final String css;
    private int at;

    private CssLinks(String css) {
        this.css = css;
    }

    /** Reads a body, and returns false if a limit left some links out. */
    public static boolean read(ByteBuffer body, @Nullable String contentType, WebUrl url, Consumer<WebUrl> sink) {
        Encoding encoding = encodingOf(body, contentType);
        PageMarkup found = new PageMarkup("");
        scan(encoding.charset().decode(body).toString(), (reference, start, end) -> found.asset(reference));
        return HtmlPage.resolveAll(found.assets, url, encoding, (link, reference) -> sink.accept(link))
                && !found.incomplete;
    }

    public static Encoding encodingOf(ByteBuffer body, @Nullable String contentType) {
        Encoding encoding = Charsets.fromBom(body);
        encoding = encoding != null ? encoding : Charsets.fromContentType(contentType);
        Matcher declared = DECLARED.matcher(ISO_8859_1.decode(body.slice(0, Math.min(100, body.limit()))));
        if (encoding == null && declared.lookingAt()) {
            Encoding named = Encoding.forLabel(declared.group(1));
            encoding = named == null ? null : named.asDeclaredInside();
        }
        return Objects.requireNonNullElse(encoding, Encoding.UTF_8);
    }

    /** Returns the text with each reference replaced by what a function makes of it. */
    public static String rewrite(String css, UnaryOperator<String> change) {
        StringBuilder result = new StringBuilder();
        int[] copied = {0};
        scan(css, (reference, start, end) -> {
            String changed = change.apply(reference);
            if (!changed.equals(reference)) {
                result.append(css, copied[0], start).append('"');
                changed.codePoints()
                        .forEach(c -> result.append(
                                c < ' ' || "\"\\<".indexOf(c) >= 0
                                        ? "\\" + Integer.toHexString(c) + " "
                                        : Character.toString(c)));
                result.append('"');
                copied[0] = end;
            }
        });
        return copied[0] == 0
                ? css
                : result.append(css, copied[0], css.length()).toString();
    }

    public static void scan(String css, Found sink) {
        new CssLinks(css).scan(sink);
    }

    private void scan(Found sink) {
        boolean inImport = false;
        // Of the brackets since an image-set opened.
        int depth = 0;
        while (at < css.length()) {
            char c = css.charAt(at);
            if (skip("/*")) {
                int end = css.indexOf("*/", at);
                at = end < 0 ? css.length() : end + 2;
            } else if (c == '"' || c == '\'') {
                int start = at;
                String text = quoted();
                if (inImport || depth == 1) {
                    sink.accept(text, start, Math.min(at, css.length()));
                }
                inImport = false;
            } else if (skip("url(")) {
                int start = at;
                sink.accept(url(), start, Math.min(at, css.length()));
                depth += depth > 0 ? 1 : 0;
                inImport = false;
            } else if (skip("@namespace") || skip("@document")) {
                // Their URLs are names.
                until(";{");
            } else if (skip("@import")) {
                inImport = true;
            } else if (skip("image-set(")) {
                depth = 1;
            } else {
                at += c == '\\' ? 2 : 1;
                depth = depth == 0 || c == ';' || c == '}' ? 0 : depth + (c == '(' ? 1 : c == ')' ? -1 : 0);
            }
        }
    }

    private String url() {
        while (at < css.length() && css.charAt(at) <= ' ') {
            at++;
        }
        return at < css.length() && (css.charAt(at) == '"' || css.charAt(at) == '\'')
                ? quoted()
                : until(")").strip();
    }

    private String quoted() {
        String text = until(css.charAt(at++) + "\n");
        at++;
        return text;
    }

    private String until(String ends) {
        StringBuilder text = new StringBuilder();
        while (at < css.length() && ends.indexOf(css.charAt(at)) < 0) {
            char c = css.charAt(at++);
            if (c != '\\') {
                text.append(c);
            } else if (at < css.length()) {
                unescape(text);
            }
        }
        return text.toString();
    }

    private void unescape(StringBuilder text) {
        int start = at;
        while (at < Math.min(css.length(), start + 6) && HexFormat.isHexDigit(css.charAt(at))) {
            at++;
        }
        if (at == start) {
            text.append(css.charAt(at++));
            return;
        }
        int code = HexFormat.fromHexDigits(css, start, at);
        text.appendCodePoint(code > 0 && Character.isValidCodePoint(code) ? code : 0xfffd);
        skip(" ");
    }

    private boolean skip(String word) {
        boolean found = at < css.length()
                && (css.charAt(at) | 0x20) == (word.charAt(0) | 0x20)
                && css.regionMatches(true, at, word, 0, word.length());
        at += found ? word.length() : 0;
        return found;
    }
}
