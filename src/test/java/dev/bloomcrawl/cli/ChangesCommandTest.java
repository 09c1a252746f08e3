package dev.bloomcrawl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChangesCommandTest extends CrawlTestBase {
    @Test
    void editsComeFirstAndTheListCanBeNarrowed() throws Exception {
        AtomicInteger requests = new AtomicInteger();
        site.on("/", Reply.links("/failing", "/gone", "/random", "/edited"))
                .on("/failing", page("a"), page("a"), Reply.status(403))
                .on("/gone", page("b"), page("b"), Reply.status(404))
                .answer("/random", request -> page("draw " + requests.incrementAndGet()))
                .on("/edited", page("c"), page("c"), Reply.html("<main><p>Now with <a href=/new>more</a>"))
                .on("/new", page("d"));
        crawl("output.markdown=true", "threads=1");
        recrawl(RecrawlFilter.all());
        recrawl(RecrawlFilter.all());

        assertThat(changes(0, "--volatile")).containsExactly("/edited", "/new", "/gone", "/failing", "/random");
        assertThat(changes(1, "--fail-on-change", "--match", "/[egn]", "--ignore", "new", "--ignore", "gone"))
                .containsExactly("/edited");
        assertThat(Child.run(temp, 0, "changes", dir.toString(), "--fail-on-change", "--match", "random")
                        .err())
                .contains("0 changes", "1 URL with only what differs on every request");
    }

    private List<String> changes(int exitStatus, String... flags) throws Exception {
        String[] words = Stream.concat(Stream.of("changes", dir.toString(), "--json"), Stream.of(flags))
                .toArray(String[]::new);
        return Pages.parse(Child.run(temp, exitStatus, words).out()).lines().stream()
                .map(line -> line.path("url").asString().replace("http://a.test", ""))
                .toList();
    }

    private static Reply page(String name) {
        return Reply.html("<main><p>" + Prose.of(name, 30));
    }
}
