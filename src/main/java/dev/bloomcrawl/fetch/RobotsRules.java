package dev.bloomcrawl.fetch;

import crawlercommons.robots.SimpleRobotRules;
import crawlercommons.robots.SimpleRobotRulesParser;
import dev.bloomcrawl.base.url.WebUrl;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** One origin's robots.txt, by RFC 9309. Immutable. */
public final class RobotsRules {

    /** The RFC asks for at least 500 KiB. */
    public static final int MAX_BYTES = 512 << 10;

    /** The library would drop a sitemap's URL that holds a space or a bar. */
    private static final Pattern SITEMAP =
            Pattern.compile("(?i)(?:^(?:\u00ef\u00bb\u00bf)?|[\r\n])[ \t]*+sitemap[ \t]*+:[ \t]*+([^#\r\n]++)");

    /** In a URL these are ordinary characters. A rule must write them as %2A and %24 to mean that. */
    private static final boolean[] SPECIAL = new boolean[128];

    static {
        SPECIAL['*'] = true;
        SPECIAL['$'] = true;
    }

    /** The library only parses. Its matcher lets /index.html stand for /, and misses some matches of * and $. */
    private final SimpleRobotRules rules;

    private final List<String> sitemaps;

    /**
     * Parses a file.
     *
     * @param text as {@link #textOf} gives it
     * @param agent the crawler's name, in lower case
     */
    public RobotsRules(String origin, String text, String agent) {
        sitemaps = SITEMAP.matcher(text)
                .results()
                .map(line ->
                        new String(line.group(1).getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8).strip())
                .distinct()
                .toList();
        // No upper limit on Crawl-delay: past one, the parser would forbid everything and drop the sitemaps.
        rules = new SimpleRobotRulesParser(Long.MAX_VALUE, 0)
                .parseContent(
                        origin + "/robots.txt",
                        text.getBytes(StandardCharsets.ISO_8859_1),
                        "text/plain",
                        List.of(agent));
    }

    /** Returns a body with one character for each byte. One that was cut loses its last, partial line. */
    public static String textOf(Body body) {
        ByteBuffer bytes = body.load(MAX_BYTES);
        String text = new String(bytes.array(), bytes.arrayOffset(), bytes.limit(), StandardCharsets.ISO_8859_1);
        return body.isCut() ? text.substring(0, Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1) : text;
    }

    /** The longest rule that matches decides, and of two equally long ones the one that allows. */
    public boolean allows(WebUrl url) {
        if (rules.getRobotRules().isEmpty()) {
            return !rules.isAllowNone();
        }
        String written = url.withoutRoute().toString().substring(url.pathStart());
        String target = isPlain(written) ? written : SimpleRobotRules.escapePath(written, SPECIAL);
        int longest = -1;
        boolean allowed = true;
        for (SimpleRobotRules.RobotRule rule : rules.getRobotRules()) {
            int length = rule.getPrefix().length();
            if ((length > longest || (length == longest && rule.isAllow())) && matches(rule.getPrefix(), target)) {
                longest = length;
                allowed = rule.isAllow();
            }
        }
        return allowed || target.equals("/robots.txt");
    }

    /** Returns whether escaping would leave it as it is. */
    private static boolean isPlain(String target) {
        for (int i = 0; i < target.length(); i++) {
            char c = target.charAt(i);
            if (!(c >= '-' && c <= '9') && !(c >= 'a' && c <= 'z') && !(c >= 'A' && c <= 'Z') && c != '_') {
                return false;
            }
        }
        return true;
    }

    /** A * stands for any characters, and a final $ for the end. Each piece takes its first place, so nothing backtracks. */
    static boolean matches(String rule, String target) {
        boolean anchored = rule.endsWith("$");
        String pattern = (anchored ? rule.substring(0, rule.length() - 1) : rule).replace("$", "%24");
        int star = pattern.indexOf('*');
        if (star < 0) {
            return anchored ? target.equals(pattern) : target.startsWith(pattern);
        }
        if (!target.regionMatches(0, pattern, 0, star)) {
            return false;
        }
        int at = star;
        for (int next; (next = pattern.indexOf('*', star + 1)) >= 0; star = next) {
            int found = target.indexOf(pattern.substring(star + 1, next), at);
            if (found < 0) {
                return false;
            }
            at = found + next - star - 1;
        }
        String last = pattern.substring(star + 1);
        return anchored
                ? target.length() - last.length() >= at && target.endsWith(last)
                : target.indexOf(last, at) >= 0;
    }

    public Duration crawlDelay() {
        return Duration.ofMillis(Math.max(0, rules.getCrawlDelay()));
    }

    public List<String> sitemaps() {
        return sitemaps;
    }

    /** Returns roughly the bytes of heap that it takes. */
    public long weight() {
        return 400
                + rules.getRobotRules().stream()
                        .mapToLong(rule -> 80 + rule.getPrefix().length())
                        .sum()
                + sitemaps().stream().mapToLong(url -> 100 + url.length()).sum();
    }
}
