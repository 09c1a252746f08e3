package dev.bloomcrawl.feature.login;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Reply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginHintTest extends CrawlTestBase {
    private static final String FORM = "<form method=post><input name=user><input type=password name=pw></form>";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | 200 | <title>Wiki</title>FORM
            1 | 403 | <title>Permission denied</title>FORM
            1 | 401 | Unauthorized
            1 | 200 | <title>Sign in - Tools</title><a href=/go>Go on</a>
            1 | 200 | <meta name=robots content=noindex><p>Musisz <a href=/w?title=Zaloguj&returnto=Start>zalogowac</a>, aby czytac strony.
            1 | 200 | <meta name=robots content=noindex><p>Du musst dich <a href=/Spezial:Anmelden>anmelden</a>.
            0 | 200 | <meta name=robots content=noindex><p>A draft.<ul><li><a href=/login>Log in</a></ul>
            0 | 200 | <title>Forum</title>FORM<p>PROSE
            0 | 200 | <title>Login security, explained</title><p>Soon.
            0 | 403 | Forbidden
            """)
    void aSeedThatIsOnlyALoginIsAGap(int logins, int code, String page) {
        site.on("/", Reply.html(code, page.replace("FORM", FORM).replace("PROSE", "The tide turns. ".repeat(100))));
        crawl();
        assertThat(status.totals().get(Count.LOGINS)).isEqualTo(logins);
        assertThat(why("/").contains("asks for a login")).isEqualTo(logins == 1);
    }

    @ParameterizedTest
    @CsvSource({"/login?next=/", "/gate", "http://id.test/oauth2/authorize"})
    void aRedirectToALoginCountsOnce(String location) {
        site.on("/", Reply.redirect(location)).on("*", Reply.html(FORM));
        crawl();
        assertThat(status.totals().get(Count.LOGINS)).isEqualTo(1);
    }

    @Test
    void aLoginThatIsOnlyLinkedIsNoGap() {
        site.on("/", Reply.links("/login")).on("/login", Reply.html(FORM));
        crawl();
        assertThat(status.totals().get(Count.LOGINS)).isZero();
    }

    @Test
    void theGapLastsUntilAPassGetsIn() {
        site.answer(
                        "/",
                        request ->
                                request.header("Cookie").isEmpty() ? Reply.redirect("/login") : Reply.links("/inside"))
                .on("/login", Reply.html(FORM));
        crawl();
        recrawl(RecrawlFilter.all());
        assertThat(status.totals().get(Count.LOGINS)).isEqualTo(1);
        assertThat(recrawl(RecrawlFilter.all(), "fetch.headers.Cookie=member=1").targets())
                .contains("/inside");
        assertThat(status.totals().get(Count.LOGINS)).isZero();
    }
}
