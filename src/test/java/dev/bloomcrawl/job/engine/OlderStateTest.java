package dev.bloomcrawl.job.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores that are older than their outputs, and commands that are refused. */
class OlderStateTest extends CrawlTestBase {
    @BeforeEach
    void serve() {
        site.tree(400, 0);
    }

    @Test
    void aCleanStopNeedsNoWriteAheadLog() throws IOException {
        crawl("limits.max_pages=50", "output.warc=true");
        deleteLogs();
        assertThat(resume("limits.max_pages=").urls()).hasSize(400).doesNotHaveDuplicates();
        assertThat(site.asked()).hasSize(400);
    }

    @ParameterizedTest
    @CsvSource({"finished, 60", "killed without its log, 60", "killed, 400"})
    void outputsAheadOfTheStoreAreRefusedAndLeftAlone(String stopReason, int laterPages) throws IOException {
        crawl("limits.max_pages=50", "output.warc=true");
        if (stopReason.startsWith("killed")) {
            try (Crawl crawl = open()) {
                new Stepper(1, 0).begin(crawl);
            }
        }
        if (stopReason.endsWith("log")) {
            deleteLogs();
        }
        long length = Files.size(dir.resolve("pages.jsonl"));
        PathUtils.copyDirectory(dir.resolve("state"), temp.resolve("backup"));
        resume("limits.max_pages=" + laterPages);
        PathUtils.deleteDirectory(dir.resolve("state"));
        Files.move(temp.resolve("backup"), dir.resolve("state"));
        Map<Path, String> before = contents();
        assertThatThrownBy(this::resume)
                .isInstanceOf(CrawlException.class)
                .hasMessageContainingAll(
                        "older than its outputs", "truncate -s " + length, "crawl-00002.warc.gz", "seen.bloom");
        assertThat(contents()).isEqualTo(before);

        try (FileChannel pages = FileChannel.open(dir.resolve("pages.jsonl"), StandardOpenOption.WRITE)) {
            pages.truncate(length);
        }
        Files.delete(dir.resolve("warc/crawl-00002.warc.gz"));
        assertThatThrownBy(this::resume).hasMessageContaining("seen.bloom away");
        Files.delete(dir.resolve("seen.bloom"));
        assertThat(resume("limits.max_pages=").urls()).hasSize(400).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"dedup.expected_urls=100000000000", "dedup.stripes=2", "seeds_file=binary"})
    void aRefusedRecrawlChangesNothing(String setting) throws IOException {
        crawl("limits.max_pages=20");
        Path binary = Files.writeString(temp.resolve("binary"), "http://b.test/\nabc\0\n");
        Map<Path, String> before = contents();
        assertThatThrownBy(() -> recrawl(RecrawlFilter.all(), setting.replace("binary", binary.toString())))
                .isInstanceOf(ConfigException.class);
        assertThat(contents()).isEqualTo(before);
    }

    @Test
    void aStopIsHeardWhileANewPassIsQueued() {
        crawl();
        AtomicReference<Crawl> running = new AtomicReference<>();
        AtomicInteger lookUps = new AtomicInteger();
        stores = store -> HookedStore.around(store, method -> {
            if (method.equals("history") && lookUps.incrementAndGet() == 10) {
                running.get().stop();
            }
        });
        nextPass = RecrawlFilter.all();
        running.set(open());
        run(running.get());
        assertThat(status.stopReason()).isEqualTo(StopReason.STOPPED);
        assertThat(lookUps).hasValue(10);
        assertThat(resume().lines()).hasSize(800);
    }

    private void deleteLogs() {
        FileUtils.listFiles(dir.toFile(), new String[] {"log"}, true).forEach(File::delete);
    }

    private Map<Path, String> contents() throws IOException {
        Map<Path, String> contents = new HashMap<>();
        for (File file : FileUtils.listFiles(dir.toFile(), null, true)) {
            contents.put(
                    file.toPath(),
                    Fingerprint.of(Files.readString(file.toPath(), ISO_8859_1)).hex());
        }
        return contents;
    }
}
