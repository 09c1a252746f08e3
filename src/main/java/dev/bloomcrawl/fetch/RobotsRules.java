package dev.bloomcrawl.fetch;

import crawlercommons.robots.SimpleRobotRules;
import crawlercommons.robots.SimpleRobotRulesParser;
import dev.bloomcrawl.url.WebUrl;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;

/** One origin's robots.txt, by RFC 9309. Immutable. */
public final class RobotsRules {
    /** The RFC asks for at least 500 KiB. */
    public static final int MAX_BYTES = 512 << 10;

    private final SimpleRobotRules rules;

    /**
     * Parses a file.
     *
     * @param text as {@link #textOf} gives it
     * @param agent the crawler's name, in lower case
     */
    public RobotsRules(String origin, String text, String agent) {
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

    public boolean allows(WebUrl url) {
        try {
            // The overload that takes a string allows whatever java.net.URI cannot parse.
            return rules.isAllowAll() || rules.isAllowed(new URL(url.toString()));
        } catch (MalformedURLException e) {
            return false;
        }
    }

    public Duration crawlDelay() {
        return Duration.ofMillis(Math.max(0, rules.getCrawlDelay()));
    }

    public List<String> sitemaps() {
        return rules.getSitemaps();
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
