package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Small sites with the kinds of machinery that real software has. */
final class Sites {
    static final String NOINDEX = "<meta name=robots content='noindex,follow'>";
    private static final Map<String, Integer> FACETS =
            new TreeMap<>(Map.of("colour", 5, "size", 4, "brand", 5, "sale", 2, "sort", 3));

    private Sites() {}

    /** 120 products on six pages, under five filters: over 2,000 URLs. The heading repeats the filters, and the page counts its hits. */
    static Reply shop(Site.Request request) {
        Map<String, String> chosen = queryOf(request);
        if (chosen.containsKey("id")) {
            return Reply.html("<h1>Rope " + chosen.get("id") + "</h1><p>Length: " + chosen.get("id") + " m");
        }
        Function<Map<String, Object>, String> link = change -> {
            Map<String, Object> all = new TreeMap<>(chosen);
            all.putAll(change);
            return "/shop?" + all.entrySet().stream().map(Object::toString).collect(Collectors.joining("&"));
        };
        List<Integer> items = IntStream.range(0, 120)
                .filter(n -> FACETS.keySet().stream()
                        .allMatch(name -> name.equals("sort")
                                || !chosen.containsKey(name)
                                || chosen.get(name).equals("" + n % FACETS.get(name))))
                .boxed()
                .toList();
        int page = Integer.parseInt(chosen.getOrDefault("page", "0"));
        String heading = FACETS.keySet().stream()
                .filter(chosen::containsKey)
                .map(name -> name + chosen.get(name))
                .collect(Collectors.joining(" "));
        return Reply.html("<h1>Ropes " + heading + "</h1><p>" + items.size() + " results</p>"
                + anchors(FACETS.keySet().stream()
                        .flatMap(name -> IntStream.range(0, FACETS.get(name))
                                .mapToObj(value -> link.apply(Map.of(name, value, "page", 0)))))
                + anchors(items.stream().skip(20L * page).limit(20).map(n -> "/item?id=" + n))
                + (items.size() > 20 * page + 20 ? anchors(link.apply(Map.of("page", page + 1))) : ""));
    }

    /** Sixty articles in a tree. Each has a feed, a form, a history, a list of backlinks, and a link that needs a login. */
    static Reply wiki(Site.Request request) {
        String target = request.target();
        int n = numberIn(target);
        if (target.startsWith("/feed")) {
            return Reply.bytes("application/atom+xml", "<feed/>".getBytes(StandardCharsets.UTF_8));
        }
        if (target.startsWith("/move")) {
            return Reply.redirect("/login");
        }
        if (!target.equals("/") && !target.startsWith("/wiki/")) {
            return Reply.html(NOINDEX + "<h1>About page " + n + "</h1><p>" + Prose.of("terms", 40) + "</p><textarea>"
                    + Prose.of(n, 40) + "</textarea>");
        }
        return Reply.html("<link rel=alternate type=application/atom+xml href=/feed/" + n + ">"
                + anchors(
                        "/w?title=P" + n + "&action=edit",
                        "/w?title=P" + n + "&action=history",
                        "/special/backlinks/P" + n,
                        "/move?title=P" + n)
                + "<p>" + Prose.of(n, 40) + "</p>"
                + anchors(IntStream.of(2 * n + 1, 2 * n + 2)
                        .filter(to -> to <= 60)
                        .mapToObj(to -> "/wiki/P" + to)));
    }

    static Map<String, String> queryOf(Site.Request request) {
        HttpUrl url = HttpUrl.get("http://a.test" + request.target());
        return url.queryParameterNames().stream().collect(Collectors.toMap(name -> name, url::queryParameter));
    }

    static int numberIn(String text) {
        return Integer.parseInt("0" + text.replaceAll("\\D", ""));
    }

    static String anchors(String... targets) {
        return anchors(Stream.of(targets));
    }

    static String anchors(Stream<String> targets) {
        return targets.map(target -> "<a href='" + target + "'>link</a> ").collect(Collectors.joining());
    }

    /** Links to a pattern with each number below a count. */
    static String anchorsTo(String pattern, int count) {
        return anchors(IntStream.range(0, count).mapToObj(n -> pattern.replace("#", "" + n)));
    }

    static List<String> inOrder(Pages pages) {
        return pages.lines().stream()
                .map(line -> line.get("url").asString().replace("http://a.test", ""))
                .toList();
    }

    static long count(Pages pages, String part) {
        return pages.targets().stream().filter(target -> target.contains(part)).count();
    }
}
