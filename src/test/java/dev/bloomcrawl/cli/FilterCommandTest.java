package dev.bloomcrawl.cli;

import static dev.bloomcrawl.testing.Child.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Site;
import java.io.BufferedReader;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code filter} and {@code list} in real processes. */
@Tag("slow")
class FilterCommandTest {
    @TempDir
    Path home;

    @Test
    void aFilterRemembersAcrossRunsAndABadListChangesNothing() throws Exception {
        Files.writeString(home.resolve("one"), "http://a.test/\nHTTP://a.test#x\nword\n");
        Files.writeString(home.resolve("two"), "word\nother\n");
        Files.writeString(home.resolve("bad"), "other\n\0");
        run(home, 0, "filter", "create", "f", "--expected", "1,000", "--counting");
        assertThat(run(home, 0, "filter", "add", "f", "one").out()).isEqualTo("http://a.test/\nword\n");
        assertThat(run(home, 2, "filter", "add", "f", "bad").err()).contains("bad:2");
        assertThat(run(home, 2, "filter", "create", "f", "--expected", "5").err())
                .contains("exists");
        assertThat(run(home, 0, "filter", "check", "f", "two").out()).isEqualTo("word\n");
        assertThat(run(home, 0, "filter", "remove", "f", "two").err()).contains("skipped 1 line");
        assertThat(run(home, 0, "filter", "check", "--absent", "f", "one").out())
                .isEqualTo("word\n");
        assertThat(run(home, 0, "filter", "info", "f").out()).contains("counting", "keys  2 (planned for 1,000)");
    }

    @Test
    void aCheckpointIsAskedWithItsCrawlsOwnIgnoredParameters() throws Exception {
        try (Site site = new Site()) {
            run(home, 0, "crawl", site.url("/?sid=1&utm_source=a"), "--delay=0", "--set", "scope.ignore_params=[sid]");
            Files.writeString(home.resolve("urls"), site.url("/?utm_source=a&sid=2\n") + site.url("/\n"));
            assertThat(run(home, 0, "filter", "check", "crawl/seen.bloom", "urls")
                            .out())
                    .isEqualTo(site.url("/?utm_source=a&sid=2\n"));
        }
        assertThat(run(home, 2, "filter", "add", "crawl/seen.bloom", "urls").err())
                .contains("work on a copy");
        Files.copy(home.resolve("crawl/seen.bloom"), home.resolve("copy"));
        assertThat(run(home, 2, "filter", "remove", "copy", "urls").err()).contains("plain filter", "--counting");
    }

    @Test
    void addAnswersLineByLineHoldsOffASecondWriterAndEndsQuietlyOnAClosedPipe() throws Exception {
        run(home, 0, "filter", "create", "f", "--expected", "100");
        byte[] before = Files.readAllBytes(home.resolve("f"));
        Process add = Child.builder(home, "filter", "add", "f").start();
        try {
            try (PrintStream in = new PrintStream(add.getOutputStream(), true, UTF_8)) {
                in.println("first");
                try (BufferedReader out = add.inputReader(UTF_8)) {
                    assertThat(out.readLine()).isEqualTo("first");
                }
                assertThat(run(home, 2, "filter", "add", "f").err()).contains("another bloomcrawl");
                in.println("second");
            }
            assertThat(add.waitFor()).isEqualTo(141);
            assertThat(add.getErrorStream()).isEmpty();
            assertThat(home.resolve("f")).hasBinaryContent(before);
        } finally {
            add.destroyForcibly();
        }
    }

    @Test
    void listReadsAPipeInASmallHeapAndLeavesNoFiles() throws Exception {
        String tmp = "-Djava.io.tmpdir=" + Files.createDirectory(home.resolve("tmp"));
        try (Child list = new Child(home, tmp, "-Xmx24m", "list", "once")) {
            try (Writer in = list.process.outputWriter(UTF_8)) {
                for (int i = 0; i < 399_999; i++) {
                    in.write("https://example.test/a/long/way/down/to/page/" + i % 200_000 + "\n");
                }
            }
            list.expect(0);
            assertThat(list.out()).isEqualTo("https://example.test/a/long/way/down/to/page/199999\n");
        }
        assertThat(home.resolve("tmp")).isEmptyDirectory();
        assertThat(run(home, 2, "-Xmx64m", "list", "unique", "--integers").err())
                .contains("512 MB", "-Xmx");
    }
}
