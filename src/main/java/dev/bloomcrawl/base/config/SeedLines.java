package dev.bloomcrawl.base.config;

import dev.bloomcrawl.base.url.Hosts;
import dev.bloomcrawl.base.url.WebUrl;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the seed in each line of one list, whether it was typed, pasted or saved from a spreadsheet. A line that holds
 * none causes an exception that says why, and that never quotes a password.
 */
final class SeedLines {
    private static final String BLANK = "[\\h\\v\\u200b\\u2060\\ufeff\\x1a]";
    private static final Pattern PLAIN = Pattern.compile("https?://[\\w.:-]++[\\w./:?=&%~+-]*+");
    private static final Pattern EDGES = Pattern.compile("^" + BLANK + "++|(?<!" + BLANK + ")" + BLANK + "++$");
    private static final Pattern HASH = Pattern.compile("(?:^[\"']?|\\h)#");
    private static final int MOST_HASHES = 10;
    private static final Pattern BULLET = Pattern.compile("^(?:[-*\\u2022]|\\d+[.)])\\h+");
    private static final Pattern QUOTED = Pattern.compile("[\"'<\\u201c\\u2018](.*)[\"'>\\u201d\\u2019]");
    private static final Pattern EXCEL_SEPARATOR = Pattern.compile("\"?sep=(.)\"?");
    private static final Pattern SCHEME = Pattern.compile("(?i)https?:/.*");
    private static final Pattern BARE = Pattern.compile(
            "(?i)(?://)?+(?:localhost|\\[[0-9a-f:.]+]|[^\\h/:@,;.]++[.\\u3002][^\\h/:@,;]++|[\\w-]++(?=:\\d))(?::\\d+)?(?:[/?#].*)?");
    private static final Pattern CREDENTIALS = Pattern.compile("(?i)(?:[a-z]+:[/\\\\]+)?+[^/\\\\?#]*@.*");
    private static final Pattern SECOND_URL = Pattern.compile("(?i)[^?]*[,;|]\\h*https?://.*|.*\\hhttps?://.*");

    /** What the heading or an earlier row showed the columns to be split by. */
    private @Nullable Character separator;

    private boolean pastHeading;

    /** That of the latest line's seed, without its #. */
    String fragment = "";

    /** Checks a seed given by itself, and returns it in full. */
    static String checked(String text) {
        return seed(unquoted(text)).toString();
    }

    /** Returns a line's seed, or null for a blank line, a comment or a heading. */
    @Nullable
    WebUrl read(String raw) {
        fragment = "";
        if (PLAIN.matcher(raw).matches()) {
            pastHeading = true;
            return seed(raw);
        }
        String line = BULLET.matcher(withoutRemark(trimmed(raw))).replaceFirst("");
        Matcher declared = EXCEL_SEPARATOR.matcher(line);
        if (declared.matches()) {
            separator = declared.group(1).charAt(0);
            return null;
        }
        List<String> cells =
                cells(line).stream().filter(cell -> !cell.isEmpty()).toList();
        if (cells.isEmpty()) {
            return null;
        }
        String cell = seedCell(cells);
        if (cell == null && !pastHeading && !line.contains("/") && !line.contains("@") && !line.contains("\ufffd")) {
            separator = line.chars()
                    .filter(c -> c == ',' || c == ';' || c == '|' || c == '\t')
                    .mapToObj(c -> (char) c)
                    .findFirst()
                    .orElse(separator);
            return null;
        }
        pastHeading = true;
        if (cell != null
                && cell.contains(" ")
                && cells.size() == 1
                && cell.equals(line)
                && !SECOND_URL.matcher(cell).matches()) {
            throw new IllegalArgumentException("it has a space; write %20, or put # before a remark");
        }
        fragment = cell == null ? "" : cell.replaceFirst("^[^#]*#?", "");
        return seed(cell == null ? cells.get(0) : cell);
    }

    /** Returns whether a table's row goes on in the next line, because a cell holds a line break. */
    boolean endsInsideCell(String row) {
        if (separator == null || row.indexOf('"') < 0 || row.stripLeading().startsWith("#")) {
            return false;
        }
        int open = -1;
        for (int i = 0; i < row.length(); i++) {
            if (row.charAt(i) != '"') {
                continue;
            }
            if (open < 0) {
                open = i == 0 || row.charAt(i - 1) == separator ? i : -1;
            } else if (row.startsWith("\"\"", i)) {
                i++;
            } else {
                open = -1;
            }
        }
        // Before a URL it is a stray quote.
        return open >= 0 && !row.startsWith("http", open + 1);
    }

    /** A remark starts at the first # after the seed. An earlier one is another cell's, as in {@code Shop #2,example.org}. */
    private String withoutRemark(String line) {
        List<String> cuts = HASH.matcher(line)
                .results()
                .limit(MOST_HASHES)
                .map(hash -> trimmed(line.substring(0, hash.start())))
                .toList();
        return cuts.isEmpty()
                ? line
                : Stream.concat(cuts.stream(), Stream.of(line))
                        .filter(start -> start.isEmpty() || seedCell(cells(start)) != null)
                        .findFirst()
                        .orElse(cuts.get(0));
    }

    private static @Nullable String seedCell(List<String> cells) {
        return cells.stream()
                .filter(each -> SCHEME.matcher(each).matches())
                .findFirst()
                .or(() -> cells.stream().filter(SeedLines::isBareHost).findFirst())
                .orElse(null);
    }

    /** Commas and semicolons can be part of a URL, so they split a line only where something shows it to be a row. */
    private List<String> cells(String line) {
        if (line.contains("\t")) {
            List<String> tabbed = split(line, "\t");
            if (seedCell(tabbed) != null) {
                return tabbed;
            }
        }
        boolean hostThenComma = line.matches("(?i)(?:https?://)?+[^/?]*[,;].*");
        return split(
                line,
                separator != null && separator != '\t'
                        ? separator.toString()
                        : line.contains("\"") || hostThenComma ? ",;" : "");
    }

    private static List<String> split(String line, String separators) {
        List<String> cells = new ArrayList<>();
        boolean quoted = false;
        int start = 0;
        for (int i = 0; i <= line.length(); i++) {
            if (i == line.length() || (!quoted && separators.indexOf(line.charAt(i)) >= 0)) {
                // Empty columns to the right leave their separators behind.
                cells.add(unquoted(line.substring(start, i).replaceFirst("(?<![,;])[,;]++$", "")));
                start = i + 1;
            } else if (line.charAt(i) == '"') {
                // A quote inside a plain cell, as in 5" nails, opens nothing.
                quoted = !quoted && (i == start || "\" ,;".indexOf(line.charAt(i - 1)) >= 0);
            }
        }
        return cells;
    }

    private static WebUrl seed(String text) {
        if (text.indexOf('\ufffd') >= 0) {
            throw new IllegalArgumentException("it " + TextFiles.NOT_UTF_8);
        }
        if (text.indexOf('@') >= 0 && CREDENTIALS.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "a seed cannot hold a user name, password or mail address; send credentials with fetch.auth");
        }
        if (text.lastIndexOf("://") > "https".length()
                && SECOND_URL.matcher(text).matches()) {
            throw new IllegalArgumentException("it holds more than one URL; give each by itself");
        }
        WebUrl url = SCHEME.matcher(text).matches() ? WebUrl.parse(text) : isBareHost(text) ? withScheme(text) : null;
        if (url == null) {
            String shown = text.length() > 80 || text.contains("@") ? "this" : "\"" + text + "\"";
            throw new IllegalArgumentException(shown + " is not an http(s) URL or a host name");
        }
        return url.withRoute(text, id -> false);
    }

    /** Reads a URL that was typed without its scheme. A server on this machine seldom has a certificate. */
    static @Nullable WebUrl withScheme(String text) {
        WebUrl secure = WebUrl.parse("https://" + text);
        WebUrl plain = WebUrl.parse("http://" + text);
        return secure != null
                        && plain != null
                        && (secure.origin().endsWith(":80")
                                || (Proxies.LOOPBACK.matcher(plain.host()).matches()
                                        && !plain.origin().endsWith(":443")))
                ? plain
                : secure;
    }

    /** A browser takes 1.5 for the address 1.0.0.5; in a list it is a number. */
    private static boolean isBareHost(String text) {
        WebUrl url = BARE.matcher(text).matches() ? WebUrl.parse("https://" + text) : null;
        return url != null && (!Hosts.isAddress(url.host()) || text.contains(url.host()) || text.contains("["));
    }

    private static String unquoted(String text) {
        String inner = trimmed(text);
        Matcher quoted = QUOTED.matcher(inner);
        return quoted.matches() ? trimmed(quoted.group(1).replace("\"\"", "\"")) : inner;
    }

    private static String trimmed(String text) {
        return EDGES.matcher(text).replaceAll("");
    }
}
