package dev.bloomcrawl.job.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.disk.Disk;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.StoreException;
import dev.bloomcrawl.fetch.Network.Dialer;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.testing.FakeNetwork;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Full disks, damaged files and failing threads. */
class DamageTest extends CrawlTestBase {
    private static final int PAGES = 200;

    @BeforeEach
    void serve() {
        site.tree(PAGES, 0);
    }

    @ParameterizedTest
    @CsvSource({
        "pages.jsonl, No space left on device, is full",
        "seen.bloom.bloomcrawl.tmp, No space left on device, is full",
        "pages.jsonl, Input/output error, Input/output error"
    })
    void aFailedWriteStopsTheCrawlAndItResumes(String victim, String cause, String message) {
        disk = new Disk() {
            @Override
            public void write(Path file, FileChannel channel, ByteBuffer bytes) throws IOException {
                if (file.endsWith(victim) && site.asked().size() > 30) {
                    channel.write(bytes.limit(bytes.limit() / 2));
                    throw new IOException(cause);
                }
                super.write(file, channel, bytes);
            }
        };
        assertThatThrownBy(() -> crawl("checkpoint.interval=5ms"))
                .isInstanceOf(CrawlException.class)
                .hasMessageContaining(message);
        assertThat(dir.resolve("seen.bloom.bloomcrawl.tmp")).doesNotExist();
        assertResumesInFull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"write", "metadata"})
    void aFailingStoreStopsTheCrawlAndItResumes(String failing) {
        stores = store -> HookedStore.around(store, method -> {
            if (method.equals(failing) && !site.requests().isEmpty()) {
                throw new StoreException("While appending to file: No space left on device", null);
            }
        });
        site.on("/1", Reply.links("http://elsewhere.test/", "/4", "/5", "/6"));
        assertThatThrownBy(this::crawl).isInstanceOf(CrawlException.class).hasMessageContaining("is full");
        assertResumesInFull();
    }

    @ParameterizedTest
    @CsvSource({"true, out of memory", "false, internal error"})
    void anErrorInOneWorkerNeitherHangsNorPassesForSuccess(boolean memory, String message) {
        AtomicInteger connections = new AtomicInteger();
        network = new FakeNetwork(site.address()) {
            @Override
            public void connect(InetSocketAddress address, Dialer dialer) throws IOException {
                if (connections.incrementAndGet() == 2) {
                    throw memory ? new OutOfMemoryError("Java heap space") : new NoClassDefFoundError("planted");
                }
                super.connect(address, dialer);
            }
        };
        site.on("/1", Reply.links("/4", "/5", "/6").with("Connection", "close"));
        assertThatThrownBy(() -> crawl(site.url("/")))
                .isInstanceOf(CrawlException.class)
                .hasMessageContaining(message);
        assertResumesInFull();
    }

    @ParameterizedTest
    @CsvSource({
        "exact, missing",
        "bloom, missing",
        "exact, empty",
        "bloom, truncated",
        "exact, altered",
        "bloom, older",
        "bloom, foreign"
    })
    void aBadCheckpointIsRebuiltWithAWarning(String mode, String damage) throws IOException {
        Path checkpoint = dir.resolve("seen.bloom");
        crawl("limits.max_pages=5", "dedup.mode=" + mode, "dedup.false_positive_rate=1e-9");
        byte[] older = Files.readAllBytes(checkpoint);
        resume("limits.max_pages=50");
        byte[] bytes = Files.readAllBytes(checkpoint);
        switch (damage) {
            case "missing" -> Files.delete(checkpoint);
            case "empty" -> Files.write(checkpoint, new byte[0]);
            case "truncated" -> Files.write(checkpoint, Arrays.copyOf(bytes, bytes.length - 100));
            case "older" -> Files.write(checkpoint, older);
            case "foreign" ->
                Files.write(checkpoint, Files.readAllBytes(Path.of("src/test/resources/formats/crawl-1/seen.bloom")));
            default -> {
                bytes[bytes.length - 20] ^= 1;
                Files.write(checkpoint, bytes);
            }
        }
        assertResumesInFull();
        assertThat(site.asked()).hasSize(PAGES);
        resume();
        assertThat(warnings.all()).singleElement().asString().contains("seen.bloom", "rebuilding");
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing", "shortened", "edited"})
    void pagesThatTheUserChangedAreNamedAndLeftAlone(String damage) throws IOException {
        crawl("limits.max_pages=50");
        Path pages = dir.resolve("pages.jsonl");
        String original = Files.readString(pages);
        String changed = damage.equals("edited") ? original.replace("\n", "\r\n") : original.substring(0, 500);
        Files.writeString(pages, changed);
        if (damage.equals("missing")) {
            Files.delete(pages);
        }
        assertThatThrownBy(this::resume)
                .isInstanceOf(CrawlException.class)
                .hasMessageContaining("pages.jsonl")
                .hasMessageContaining(damage);
        assertThat(Files.exists(pages) ? Files.readString(pages) : null)
                .isEqualTo(damage.equals("missing") ? null : changed);
        Files.writeString(pages, original);
        assertResumesInFull();
    }

    @Test
    void pagesEmptiedDuringTheCrawlAreNotPadded() {
        site.on("/199", (request, out) -> {
            Files.write(dir.resolve("pages.jsonl"), new byte[0]);
            Reply.links().handle(request, out);
        });
        crawl("limits.max_pages=199", "politeness.per_host=1");
        assertThatThrownBy(() -> resume("limits.max_pages=")).hasMessageContaining("shortened");
        assertThat(dir.resolve("pages.jsonl")).isEmptyFile();
    }

    @Test
    void aLostStoreIsNamedAndCostsNoOutput() throws IOException {
        crawl("limits.max_pages=50");
        PathUtils.deleteDirectory(dir.resolve("state/db"));
        assertThatThrownBy(this::resume).isInstanceOf(CrawlException.class).hasMessageContaining("damaged");
        assertThat(Pages.in(dir).lines()).hasSize(50);
    }

    @Test
    void aFilterThatCannotFitIsRefusedBeforeAnythingIsWritten() {
        assertThatThrownBy(() -> crawl("dedup.expected_urls=100000000000"))
                .isInstanceOf(ConfigException.class)
                .hasMessageMatching("the filter needs 18\\d{4} MB.*JAVA_OPTS=-Xmx.*");
        assertThat(dir).doesNotExist();
    }

    private void assertResumesInFull() {
        disk = new Disk();
        stores = store -> store;
        assertThat(resume("limits.max_pages=").urls()).hasSize(PAGES).doesNotHaveDuplicates();
        assertThat(status.stopReason()).isEqualTo(StopReason.FINISHED);
    }
}
