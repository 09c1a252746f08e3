package dev.bloomcrawl.job.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.Canonicalizer;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Links to known URLs are settled from their bytes. No spelling and no kill may make that lose one. */
class KnownLinksTest extends CrawlTestBase {
    private static final List<String> PIECES =
            List.of("a", "b", "a/", "b/", "../", "../", "./", "/", "#x", "http://a.test/", "//b.test/", "%61");

    private static final class Killed extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aCrawlThatIsKilledOftenGetsWhatAWalkOfTheLinksGets(long seed) throws IOException {
        Random random = new Random(seed);
        Stepper stepper = new Stepper(seed, clock.now());
        clock = stepper;
        site.answer(
                "*",
                request -> Reply.links(referencesOf("http://" + request.host() + request.target(), seed)
                        .toArray(String[]::new)));
        create("scope.mode=any", "scope.traps=false", "scope.learn=false", "threads=1")
                .close();

        int kills = 0;
        for (boolean done = false; !done; ) {
            try (Crawl crawl = open()) {
                stepper.run(crawl, () -> {
                    if (random.nextInt(40) == 0) {
                        throw new Killed();
                    }
                });
                done = true;
            } catch (Killed e) {
                kills++;
            }
        }

        assertThat(kills).isPositive();
        assertThat(Pages.in(dir).urls().stream().map(KnownLinksTest::canonical))
                .containsExactlyInAnyOrderElementsOf(walk(seed))
                .hasSizeGreaterThan(30);
    }

    private static Set<String> walk(long seed) {
        Set<String> found = new HashSet<>(Set.of("http://a.test/"));
        for (Deque<String> queue = new ArrayDeque<>(found); !queue.isEmpty(); ) {
            String page = queue.pop();
            referencesOf(page, seed).stream()
                    .map(reference ->
                            canonical(WebUrl.parse(page).resolve(reference).toString()))
                    .filter(found::add)
                    .forEach(queue::add);
        }
        return found;
    }

    /** Many pages share a reference that leads elsewhere from each. Long paths have no link, so the site ends. */
    private static List<String> referencesOf(String url, long seed) {
        WebUrl page = WebUrl.parse(canonical(url));
        Random random = new Random(seed + page.toString().hashCode());
        return Stream.generate(() -> random.ints(1 + random.nextInt(3), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(Collectors.joining()))
                .limit(25)
                .filter(reference -> Stream.ofNullable(page.resolve(reference))
                        .anyMatch(link -> link.host().endsWith(".test")
                                && canonical(link.toString()).length() < 19))
                .toList();
    }

    private static String canonical(String url) {
        return new Canonicalizer(List.of()).canonical(WebUrl.parse(url));
    }
}
