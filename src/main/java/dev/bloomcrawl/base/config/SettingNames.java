package dev.bloomcrawl.base.config;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the setting that a wrong key or flag stands for. It is only ever advice: no such name is accepted. */
public final class SettingNames {
    /** What curl, wget, Scrapy and other crawlers call our settings, in lower case and without dashes or underscores. */
    private static final Map<SettingKey, String> OTHER_NAMES = Map.ofEntries(
            Map.entry(SettingKey.SEEDS, "urls?|(start|seed|base|root)(urls?)?|sites?|targets?"),
            Map.entry(SettingKey.SEEDS_FILE, "input(file)?|(urls?|seeds?)(file|list)"),
            Map.entry(SettingKey.USER_AGENT, "agent|ua|botname"),
            Map.entry(
                    SettingKey.THREADS,
                    "(max)?(concurrency|workers|threads)|concurrentrequests|parallel(ism|max)?|jobs"),
            Map.entry(SettingKey.SCOPE_MODE, "(allowed)?domains?|subdomains|spanhosts|scope(type)?"),
            Map.entry(
                    SettingKey.INCLUDE,
                    "allow|accept(regex)?|match|only|include(s|directories|patterns?|paths?|urls?)"),
            Map.entry(
                    SettingKey.EXCLUDE,
                    "deny|reject(regex)?|ignore|skip|exclude(s|directories|domains|patterns?|paths?|urls?)"),
            Map.entry(SettingKey.ASSETS, "pagerequisites|images"),
            Map.entry(SettingKey.CHECK_EXTERNAL, "external"),
            Map.entry(
                    SettingKey.MAX_PAGES,
                    "limit|pages|max|count|pagelimit|max(urls|requests)|closespider(page|item)count"),
            Map.entry(SettingKey.MAX_DEPTH, "depth(limit)?|levels?|maxhops"),
            Map.entry(SettingKey.MAX_TIME, "timelimit|duration|closespidertimeout"),
            Map.entry(SettingKey.MAX_BODY, "max(file)?size|downloadmaxsize"),
            Map.entry(
                    SettingKey.DELAY,
                    "(random)?wait|sleep|(download|crawl|request)delay|rate(limit)?|limitrate|throttle"),
            Map.entry(SettingKey.PER_HOST, "concurrentrequestsperdomain"),
            Map.entry(SettingKey.PER_ADDRESS, "concurrentrequestsperip"),
            Map.entry(SettingKey.ROBOTS, "(no|ignore|obey|respect)?robots(txt)?(obey)?"),
            Map.entry(SettingKey.TIMEOUT, "(connect|read|dns|download|request)?timeout"),
            Map.entry(SettingKey.RETRIES, "tries|retry(times)?|maxretries"),
            Map.entry(SettingKey.HEADERS, "(defaultrequest|extra|http)?headers?|referr?er"),
            Map.entry(SettingKey.PROXY, "https?proxy|proxy(user|password|url|server)|proxies|socks5(hostname)?"),
            Map.entry(SettingKey.CA_FILE, "cacert(ificate)?|cabundle"),
            Map.entry(SettingKey.AUTH, "(http)?(user(name)?|pass(word)?)|basic(auth)?|(oauth2)?bearer|token"),
            Map.entry(SettingKey.COOKIES_FILE, "(load)?cookies?(jar|file)?"),
            Map.entry(SettingKey.CLIENT_CERT, "cert(ificate)?"),
            Map.entry(SettingKey.CLIENT_KEY, "(private)?key"),
            Map.entry(SettingKey.RENDER_MODE, "render(js)?|js|javascript|headless"),
            Map.entry(SettingKey.DEDUP_PAGES, "dedupe?|deduplicate|(skip|no)?duplicates"),
            Map.entry(SettingKey.OUTPUT_DIR, "out(put)?(dir|directory|folder)?|directory(prefix)?|jobdir"),
            Map.entry(SettingKey.MARKDOWN, "md"),
            Map.entry(SettingKey.CONTENT, "selector"),
            Map.entry(SettingKey.WARC, "warcfile|archive"),
            Map.entry(SettingKey.FILES, "save(html)?|download"));

    /** The largest share of a name that a slip of the hand changes. */
    private static final double FARTHEST = 0.45;

    private SettingNames() {}

    /** Returns the key of the setting that has this name, here or in another tool, in any case and with any separators. */
    public static Optional<String> meaning(String word) {
        String name = plain(word);
        return Stream.concat(
                        Stream.of(SettingKey.values())
                                .filter(key -> name.matches(OTHER_NAMES.getOrDefault(key, "(?!)"))),
                        Stream.of(SettingKey.values())
                                .filter(key -> name.equals(plain(key.leaf())) || name.equals(plain(key.path))))
                .map(key -> key.path)
                .findFirst();
    }

    /** Returns {@code KEY=VALUE} for a key, with a value that shows what it takes. */
    public static String example(String path) {
        SettingKey key = Objects.requireNonNull(SettingKey.find(path));
        String initial = key.initial instanceof String text ? text : key.isPath() ? "FILE" : "VALUE";
        return path + "="
                + switch (key) {
                    case AUTH -> "[{origin: URL, basic: \"USER:${PASSWORD}\"}]";
                    case PROXY -> "http://HOST:PORT";
                    case SCOPE_MODE -> "domain";
                    default -> initial.equals("true") ? "false" : initial.equals("false") ? "true" : initial;
                };
    }

    /** Returns the key or section that was most likely meant, even if it was put in the wrong section. */
    static Optional<String> keyFor(String path) {
        List<String> valid = Stream.of(SettingKey.values())
                .flatMap(key -> Stream.of(key.path, key.section()))
                .filter(candidate -> !candidate.isEmpty())
                .toList();
        return valid.stream()
                .filter(candidate -> plain(candidate).equals(plain(path)))
                .findFirst()
                .or(() -> meaning(leafOf(path)))
                .or(() -> nearest(path, valid));
    }

    /** Returns the name that is spelled most like a word, if any comes close. Of a dotted one, the last part counts most. */
    public static Optional<String> nearest(String word, Collection<String> names) {
        return names.stream()
                .filter(name -> leafDifference(word, name) <= FARTHEST)
                .min(Comparator.<String>comparingDouble(name -> leafDifference(word, name))
                        .thenComparingDouble(name -> difference(plain(word), plain(name))));
    }

    private static double leafDifference(String word, String name) {
        String one = plain(leafOf(word));
        String other = plain(leafOf(name));
        boolean isPart = Math.min(one.length(), other.length()) > 3 && (one.contains(other) || other.contains(one));
        boolean isShuffled = Arrays.equals(
                one.chars().sorted().toArray(), other.chars().sorted().toArray());
        return difference(one, other) / (isPart || isShuffled ? 2 : 1);
    }

    /** Returns the edit distance as a share of the longer text. */
    private static double difference(String one, String other) {
        int[] row = new int[other.length() + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 1; i <= one.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= other.length(); j++) {
                int replace = diagonal + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[other.length()] / (double) Math.max(one.length(), other.length());
    }

    private static String leafOf(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    private static String plain(String name) {
        return name.substring(0, Math.min(name.length(), 100))
                .toLowerCase(Locale.ROOT)
                .replaceAll("[-_. ]", "");
    }
}
