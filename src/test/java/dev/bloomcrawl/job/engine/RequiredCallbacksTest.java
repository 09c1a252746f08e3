package dev.bloomcrawl.job.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Reply;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RequiredCallbacksTest extends CrawlTestBase {
    @BeforeEach
    void serve() {
        site.on("/", Reply.links("/1", "/2"));
        hooks = new Hooks(page -> {}, null);
    }

    @Test
    void aCommandIsRefusedAndTheProgramGoesOn() {
        crawl("limits.max_pages=1");
        Hooks program = hooks;
        hooks = Hooks.NONE;
        assertThatThrownBy(() -> resume("limits.max_pages=9"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("page callback");
        assertThat(site.asked()).containsExactly("/");
        hooks = program;
        assertThat(resume("limits.max_pages=9").targets()).hasSize(3);
    }

    @Test
    void aFinishedCrawlCanBeRecrawledWithoutItsPageCallbackButNotWithoutItsPredicate() {
        crawl();
        hooks = Hooks.NONE;
        assertThat(recrawl(RecrawlFilter.all()).targets()).hasSize(3);

        hooks = new Hooks(null, link -> false);
        resume();
        hooks = Hooks.NONE;
        assertThatThrownBy(() -> recrawl(RecrawlFilter.all())).hasMessageContaining("link predicate");
    }

    @Test
    @Tag("slow")
    void theCommandNamesTheWayToGiveThemUp() throws Exception {
        crawl(site.url("/"), "limits.max_pages=1");
        assertThat(Child.run(temp, 2, "resume", "crawl").err()).contains("onPage", "--without-callbacks");
        Child.run(temp, 0, "resume", "crawl", "--without-callbacks", "--max-pages=2");
        Child.run(temp, 0, "resume", "crawl", "--max-pages=9");
        assertThat(site.asked()).containsExactlyInAnyOrder("/", "/1", "/2");
    }
}
