package dev.bloomcrawl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Reply;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** What the commands say to a wrong word, and about a crawl. */
class WordsTest extends CrawlTestBase {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            crawl --depth 1                | did you mean --max-depth?
            crawl -l 1                     | did you mean --max-depth?
            crawl --limit=5                | did you mean --max-pages?
            crawl --max-page 1             | did you mean --max-pages?
            crawl -max-pages 1             | did you mean --max-pages?
            crawl --concurrency 4          | did you mean --threads?
            crawl --wait 1                 | did you mean --delay?
            crawl -A bot                   | did you mean --user-agent?
            crawl --warc-file x            | did you mean --warc?
            crawl --markdwon               | did you mean --markdown?
            crawl -i urls                  | did you mean --seeds?
            crawl --timeout 5              | --set fetch.timeout=30s
            crawl --text                   | --set output.text=true
            crawl --output.text            | --set output.text=true
            crawl --ignore-robots          | --set politeness.robots=false
            crawl -np                      | scope.mode=prefix
            crawl -r                       | leave it out
            crawl --mirror                 | export DIR mirror
            crawl -k                       | fetch.ca_file
            crawl -O items.json            | export DIR jsonl
            crawl -u ann:hunter2           | fetch.auth
            crawl -uann:hunter2            | fetch.auth
            crawl --password=hunter2       | fetch.auth
            crawl -H X-Key: hunter2        | in quotes
            crawl --delay --header=hunter2 | --delay
            crawl -H hunter2                | in quotes
            check a.test -H X-Key: hunter2 | in quotes
            crawl -s DEPTH_LIMIT=2         | --set KEY=VALUE
            crawl --set DEPTH_LIMIT=2      | did you mean limits.max_depth?
            crawl --warc out.warc          | out.warc is a file's name
            crawl -o -                     | export DIR jsonl
            crawl -o out.csv               | export DIR csv -o out.csv
            check a.test -o out.json       | --format
            status crawl --jsno            | did you mean --json?
            scrape a.test                  | did you mean crawl?
            stauts crawl                   | did you mean status?
            example.org                    | bloomcrawl crawl URL
            """)
    void aWrongWordGetsAdviceThatRepeatsNoSecret(String words, String advice) {
        assertThat(refusal(words)).contains(advice).doesNotContain("hunter2");
    }

    @Test
    void aFlagThatIsLikeNoOtherGetsNoGuess() {
        assertThat(refusal("crawl --frobnicate"))
                .contains("--frobnicate", "crawl --help")
                .doesNotContain("did you mean");
    }

    @ParameterizedTest
    @CsvSource({"out.csv/", "notes.md", "example.org", "v1.2"})
    void aDirectoryMayHaveADotInItsName(String name) {
        assertThat(FileArguments.crawlDirectory(name, List.of("https://www.notes.md/help")))
                .isEqualTo(Path.of(name));
    }

    @Test
    void theSummaryNamesTheFilterOnlyIfItCanLoseUrls() {
        site.on("/", Reply.links("/"));
        crawl();
        assertThat(String.join("\n", summary().lines()))
                .doesNotContain("filter", "checkpoint")
                .doesNotContainIgnoringCase("duplicate");
        assertThat(String.join("\n", summary().details())).contains("filter", "checkpoint");
        assertThat(Progress.describe(status.totals(), 1)).doesNotContain("filter");
        dir = temp.resolve("bloom");
        crawl("dedup.mode=bloom");
        assertThat(String.join("\n", summary().lines())).contains("expected URLs lost");
    }

    @Test
    void theSummaryOfAGoodCrawlIsShortAndNamesWhatWasLeftOut() {
        site.on("/", Reply.links("/a", "/closed", "http://b.test/"))
                .on("/a", Reply.html("<p>A"))
                .on("/closed", Reply.html("<meta name=robots content=nofollow><a href=/behind>x</a>"));
        crawl();

        List<String> lines = new Summary(status, new CrawlDirectory(dir)).lines();

        assertThat(lines).hasSize(3);
        assertThat(lines.get(0)).startsWith("Finished: 3 pages").contains("(3 ok)", "pages.jsonl");
        assertThat(String.join("\n", lines)).contains("1 link outside the scope", "politeness.nofollow=false");
    }

    @Test
    void aSeedThatIsTakenForAFolderAndHasOnlySiblingsGetsAWarning() {
        site.on("/wiki/Main_Page", Reply.links("/wiki/Other"));
        crawl("http://a.test/wiki/Main_Page", "scope.mode=prefix");

        assertThat(warnings.text()).contains("scope.mode=host");
    }

    @Test
    void theHelpListsEveryCommandUnderAJob() {
        CommandLine commands = Main.commands(Terminal.standardError(), "");
        String help = commands.getUsageMessage();

        assertThat(help).containsSubsequence("Watch it:", "  recrawl ", "  changes ", "Search it:");
        assertThat(commands.getSubcommands().keySet())
                .allMatch(name -> name.equals("help") || help.contains("\n  " + name + " "));
    }

    @Test
    void aQueryMayStartWithADash() {
        assertThat(Main.commands(Terminal.standardError(), "search")
                        .parseArgs("search", "dir", "--force flag", "--json")
                        .subcommand()
                        .matchedPositionals())
                .hasSize(2);
    }

    @Test
    void theProgressLineCountsAsTheSummaryDoes() {
        site.on("/", Reply.links("/a", "/b", "/c")).on("*", Reply.status(404)).on("/c", Reply.status(500));
        crawl("fetch.retries=0");
        assertThat(Progress.describe(status.totals(), 1))
                .contains(" 1 failed", " 2 with 4xx")
                .doesNotContain("error");
        assertThat(String.join("\n", summary().lines())).contains("failed      1 page", " 2 with 4xx");
    }

    @Test
    void theSummaryOfAPrivateSiteSaysSo() {
        site.on("/", Reply.html("<title>Login required - Wiki</title>"));
        crawl();
        assertThat(String.join("\n", summary().lines()))
                .contains("Finished, with gaps", "1 seed asked for a login", "fetch.login");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            404 |                | http://a.test/: HTTP 404
            500 |                | http://a.test/: HTTP 500
            302 | /gone          | http://a.test/gone: HTTP 410
            302 | http://b.test/ | http://a.test/ redirects to http://b.test/
            """)
    void aSeedThatGivesNoPageIsAFailureWithItsCause(int code, String location, String cause) {
        site.on("/", Reply.status(code).with("Location", location)).on("/gone", Reply.status(410));
        crawl("fetch.retries=0");
        assertThat(NoPage.isFailure(status)).isTrue();
        assertThat(NoPage.cause(status, new CrawlDirectory(dir))).startsWith(cause);
        assertThat(summary().lines().get(0)).startsWith("Ended without a page");
    }

    @Test
    void aBotCheckIsNoPageWhateverItsStatus() {
        site.on("/", Reply.html("Wait").with("cf-mitigated", "challenge"));
        crawl("fetch.retries=0");
        assertThat(NoPage.isFailure(status)).isTrue();
    }

    @Test
    void oneGoodSeedOrALimitIsNoFailure() {
        site.on("/", Reply.redirect("/home")).on("/typo", Reply.status(404));
        crawl("limits.max_pages=1");
        assertThat(NoPage.isFailure(status)).isFalse();
        resume("limits.max_pages=", "http://a.test/typo");
        assertThat(NoPage.isFailure(status)).isFalse();
    }

    private Summary summary() {
        return new Summary(status, new CrawlDirectory(dir));
    }

    private static String refusal(String words) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        assertThat(Main.run(new Terminal(new PrintStream(err, true, UTF_8), false), words.split(" ", -1)))
                .isEqualTo(Main.BAD_USAGE);
        return err.toString(UTF_8);
    }
}
