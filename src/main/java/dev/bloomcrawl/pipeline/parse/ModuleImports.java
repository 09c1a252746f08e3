package dev.bloomcrawl.pipeline.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.url.WebUrl;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Finds what a script imports: by {@code import}, by {@code export ... from}, and by {@code import()} with a literal. It steps
 * over comments, strings, templates and regular expressions, and parses nothing else.
 */
public final class ModuleImports {
    /** After these a slash starts a regular expression. After any other word it divides. */
    private static final Set<String> BEFORE_AN_OPERAND = Set.of(
            "return",
            "typeof",
            "case",
            "in",
            "of",
            "void",
            "delete",
            "throw",
            "else",
            "do",
            "yield",
            "await",
            "instanceof");

    private static final int LONGEST_KEYWORD = 10;
    private static final int LONGEST_SPECIFIER = 4096;
    private static final int DEEPEST_TEMPLATE = 64;
    private static final Pattern URL_LIKE = Pattern.compile("\\.{0,2}/|(?i:https?:)");
    private static final String LITERAL = "'";
    private static final String WORD = "a";

    private final ByteBuffer source;
    private final Consumer<String> sink;
    private int at;

    private ModuleImports(ByteBuffer source, Consumer<String> sink) {
        this.source = source;
        this.sink = sink;
    }

    /** Passes on the URLs that a script imports, and returns false if a limit left some out. A bare name is no URL. */
    public static boolean read(ByteBuffer body, WebUrl url, Consumer<WebUrl> sink) {
        PageMarkup found = new PageMarkup("");
        scan(body, specifier -> found.asset(isUrl(specifier) ? specifier : ""));
        return HtmlPage.resolveAll(found.assets, url, Encoding.UTF_8, (link, reference) -> sink.accept(link))
                && !found.incomplete;
    }

    /** Passes on each specifier in a source, which is in UTF-8 as that of every module is. */
    static void scan(ByteBuffer source, Consumer<String> sink) {
        new ModuleImports(source, sink).readCode(0);
    }

    static boolean isUrl(String specifier) {
        return URL_LIKE.matcher(specifier).lookingAt();
    }

    /** Reads to the end, or in a template to the brace that closes its expression. */
    private void readCode(int templates) {
        String last = ";";
        String beforeLast = ";";
        int braces = 0;
        while (skipBlanks()) {
            int start = at;
            int c = byteAt(at++);
            String token = Character.toString(c);
            if (c == '"' || c == '\'' || c == '`') {
                boolean isPlain = skipLiteral(c, templates);
                int end = at - 1;
                // In valid code, a string follows "from" or "import" only as a specifier.
                boolean isStatic = c != '`' && (last.equals("from") || last.equals("import"));
                boolean isDynamic = last.equals("(")
                        && beforeLast.equals("import")
                        && skipBlanks()
                        && ",)".indexOf(byteAt(at)) >= 0;
                if (isPlain && (isStatic || isDynamic) && end - start < LONGEST_SPECIFIER) {
                    sink.accept(textOf(start + 1, end).replace("\\/", "/"));
                }
                token = LITERAL;
            } else if (isInWord(c)) {
                while (isInWord(byteAt(at))) {
                    at++;
                }
                // A property may have a keyword's name.
                boolean isProperty = last.equals(".") && !beforeLast.equals(".");
                token = isProperty || at - start > LONGEST_KEYWORD ? WORD : textOf(start, at);
            } else if (c == '/' && expectsOperand(last, beforeLast)) {
                skipRegex();
                token = LITERAL;
            } else if (c == '{') {
                braces++;
            } else if (c == '}' && braces-- == 0 && templates > 0) {
                return;
            }
            beforeLast = last;
            last = token;
        }
    }

    private static boolean expectsOperand(String last, String beforeLast) {
        return isInWord(last.charAt(0))
                ? BEFORE_AN_OPERAND.contains(last)
                : !")]'".contains(last) && !("+-".contains(last) && last.equals(beforeLast));
    }

    /** Returns whether it was closed and holds no expression. A string ends with its line, so a wrong guess costs only that. */
    private boolean skipLiteral(int quote, int templates) {
        boolean isPlain = true;
        for (int c; (c = byteAt(at++)) != quote; ) {
            if (c < 0 || (c == '\n' && quote != '`')) {
                return false;
            }
            if (c == '\\') {
                at += byteAt(at) == '\r' && byteAt(at + 1) == '\n' ? 2 : 1;
            } else if (quote == '`' && c == '$' && byteAt(at) == '{') {
                isPlain = false;
                at++;
                if (templates < DEEPEST_TEMPLATE) {
                    readCode(templates + 1);
                }
            }
        }
        return isPlain;
    }

    private void skipRegex() {
        boolean inClass = false;
        for (int c; (c = byteAt(at++)) >= 0 && c != '\n' && (c != '/' || inClass); ) {
            inClass = c == '[' || (inClass && c != ']');
            at += c == '\\' ? 1 : 0;
        }
    }

    /** Skips comments too, and returns false at the end. */
    private boolean skipBlanks() {
        for (int c; (c = byteAt(at)) >= 0; at++) {
            if (c == '/' && byteAt(at + 1) == '/') {
                while (byteAt(at) >= 0 && byteAt(at) != '\n') {
                    at++;
                }
            } else if (c == '/' && byteAt(at + 1) == '*') {
                at += 3;
                while (byteAt(at) >= 0 && !(byteAt(at - 1) == '*' && byteAt(at) == '/')) {
                    at++;
                }
            } else if (c == 0xef && byteAt(at + 1) == 0xbb && byteAt(at + 2) == 0xbf) {
                // A byte order mark.
                at += 2;
            } else if (c > ' ') {
                return true;
            }
        }
        return false;
    }

    private static boolean isInWord(int c) {
        return c >= 0x80 || c == '_' || c == '$' || c == '#' || (c > 0 && Character.isLetterOrDigit(c));
    }

    private int byteAt(int index) {
        return index < source.limit() ? source.get(index) & 0xff : -1;
    }

    private String textOf(int start, int end) {
        byte[] bytes = new byte[end - start];
        source.get(start, bytes);
        return new String(bytes, UTF_8);
    }
}
