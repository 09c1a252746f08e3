package dev.bloomcrawl.job.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.output.export.Export;
import dev.bloomcrawl.output.export.LlmsExport;
import dev.bloomcrawl.output.inspect.CrawlRecords;
import dev.bloomcrawl.output.site.CurrentSite;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;

/**
 * A site for crawls that have every feature on. It is behind a form, its sessions run out, and it has copies. Its second
 * edition has a page that is gone, one that fails, one that has moved and one that has become a copy.
 */
final class MembersSite {
    static final List<String> SETTINGS = List.of(
            "fetch.login={url: 'http://a.test/login', fields: {user: ann, pass: '${PASSWORD}'}, signed_in: '#out'}",
            "dedup.pages=skip",
            "output.markdown=true");
    static final Map<String, String> VARIABLES = Map.of("PASSWORD", "s3cret");

    private static final String FORM =
            "<form method=post action=/session><input name=user><input type=password name=pass></form>";
    private static final String SIGNED_IN = "<header><button id=out>Sign out</button></header>";
    private static final List<String> FIRST = List.of("gone", "gone", "failing", "moving", "own", "steady", "steady");
    private static final List<String> SECOND =
            List.of("404", "gone", "403", "301", "steady", "steady", "steady", "moving");
    private static final Pattern TOKEN = Pattern.compile("token-([a-z]+)");

    /** By cookie: the requests that a session has left. */
    private final Map<String, AtomicInteger> sessions = new ConcurrentHashMap<>();

    private final boolean scripted;
    private volatile List<String> edition = FIRST;

    /** @param scripted a script fetches the words of each page */
    MembersSite(boolean scripted) {
        this.scripted = scripted;
    }

    void publishSecondEdition() {
        edition = SECOND;
    }

    Reply reply(Site.Request request) {
        String target = request.target();
        if (target.equals("/robots.txt") || target.equals("/login")) {
            return target.equals("/login") ? Reply.html(FORM) : Reply.status(404);
        }
        if (target.equals("/session")) {
            String cookie = "id=" + UUID.randomUUID();
            sessions.put(cookie, new AtomicInteger(scripted ? 9 : 6));
            return Reply.redirect("/").with("Set-Cookie", cookie);
        }
        if (sessions.getOrDefault(request.header("Cookie"), new AtomicInteger()).getAndDecrement() <= 0) {
            return target.startsWith("/data/") ? Reply.status(401) : Reply.redirect("/login");
        }
        if (target.equals("/")) {
            return Reply.html(SIGNED_IN
                    + IntStream.range(0, FIRST.size())
                            .mapToObj(page -> "<a href=/" + page + ">page</a>")
                            .collect(Collectors.joining()));
        }
        return target.startsWith("/data/")
                ? Reply.text(words(target.substring("/data/".length())))
                : page(edition.get(Integer.parseInt(target.substring(1))));
    }

    /** Asserts that each page has one line in each pass, and that the exports have each live page's words once. */
    void check(Path directory, Path temp) throws IOException {
        List<String> lines = new ArrayList<>(List.of("1 / 200"));
        IntStream.range(0, FIRST.size()).forEach(page -> lines.add("1 /" + page + " 200"));
        List<String> words = List.of("gone", "failing", "moving", "own", "steady");
        if (edition.equals(SECOND)) {
            lines.add("2 / 200");
            IntStream.range(0, SECOND.size())
                    .forEach(page ->
                            lines.add("2 /" + page + " " + SECOND.get(page).replaceAll("[a-z]+", "200")));
            words = List.of("gone", "failing", "moving", "steady");
        }
        assertThat(Pages.in(directory).lines().stream()
                        .map(line -> line.path("pass").asInt(1) + " "
                                + line.get("url").asString().replace("http://a.test", "") + " "
                                + line.path("status").asInt(0)
                                + line.path("render_error").asString("")))
                .containsExactlyInAnyOrderElementsOf(lines);
        StringWriter llms = new StringWriter();
        try (CrawlRecords records = CrawlRecords.open(new CrawlDirectory(directory), Map.of());
                CurrentSite current = new CurrentSite(records, Files.createTempDirectory(temp, "site"))) {
            new LlmsExport(true).write(new Export.Source(current, temp, null), llms);
        }
        assertThat(tokensIn(llms.toString())).as("llms --full").containsExactlyInAnyOrderElementsOf(words);
        StringBuilder files = new StringBuilder();
        for (File file : FileUtils.listFiles(directory.resolve("markdown").toFile(), null, true)) {
            files.append(Files.readString(file.toPath()));
        }
        assertThat(tokensIn(files.toString())).as("markdown/").containsExactlyInAnyOrderElementsOf(words);
    }

    private Reply page(String name) {
        if (Character.isDigit(name.charAt(0))) {
            return Reply.html(Integer.parseInt(name), SIGNED_IN).with("Location", name.equals("301") ? "/7" : null);
        }
        return Reply.html("<title>" + name + "</title>" + SIGNED_IN
                + (scripted
                        ? "<main id=root></main><script>fetch('/data/" + name
                                + "').then(r => r.ok ? r.text() : 'Could not load').then(text => root.innerHTML = text)</script>"
                        : "<main>" + words(name) + "</main>"));
    }

    private static String words(String name) {
        return "<p>token-" + name + " " + Prose.of(name, 60);
    }

    private static List<String> tokensIn(String text) {
        return TOKEN.matcher(text).results().map(match -> match.group(1)).toList();
    }
}
