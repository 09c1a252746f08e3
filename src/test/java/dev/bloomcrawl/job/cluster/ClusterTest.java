package dev.bloomcrawl.job.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.store.Commit;
import dev.bloomcrawl.core.store.ForwardedLink;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.job.engine.AwkwardSite;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.Reply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ClusterTest extends ClusterTestBase {
    @Test
    void theLinesAreThoseOfOneMachine() throws IOException {
        AwkwardSite.serve(site);
        start(3, AwkwardSite.settings());
        assertThat(cluster.status().crawl().totals().queued()).isEqualTo(2);
        CrawlStatus status = run(node("a"));
        assertThat(status.stopReason()).isEqualTo(StopReason.FINISHED);
        assertThat(status.totals().get(Count.PAGES)).isEqualTo(AwkwardSite.LINES.size());
        assertThat(AwkwardSite.linesOf(export())).isEqualTo(AwkwardSite.LINES);

        int asked = site.requests().size();
        assertThat(run(node("late")).stopReason()).isEqualTo(StopReason.FINISHED);
        assertThat(site.requests()).hasSize(asked);
    }

    @Test
    void aGuessedSitemapMayRedirectToAnotherShard() throws IOException {
        site.answer(
                        "/sitemap.xml",
                        request -> Reply.redirect(
                                request.host().equals("a.test") ? "http://b.test/map.xml" : "http://d.test/none.xml"))
                .on("/map.xml", Reply.text("http://a.test/listed"))
                .on("/none.xml", Reply.status(500));
        start(3, "http://a.test/", "http://c.test/");

        assertThat(run(node("a")).totals().get(Count.SITEMAPS_REFUSED)).isZero();
        assertThat(export().targets()).containsExactly("/", "/", "/listed");
        assertThat(site.requests("/sitemap.xml")).hasSize(2);
        assertThat(site.requests("/none.xml")).hasSize(1);
    }

    @Test
    void anotherShardsLinkCountsThoughItsUrlIsKnownAsAnAlternateOrAnImage() throws IOException {
        List<String> data =
                IntStream.range(0, 40).mapToObj(n -> "http://a.test/data/" + n).toList();
        String alternates = data.stream()
                .map(url -> "<link rel=alternate type=application/json href=" + url + ">")
                .collect(joining());
        site.on("/a", Reply.html("<img src=/embedded>"))
                .on("/embedded", Reply.links("/last"))
                .on("/b", Reply.html(alternates + "<a href=/late>late</a>"))
                .on("/late", (request, out) -> {
                    Await.until(() -> !site.requests("/embedded").isEmpty());
                    Reply.links(Stream.concat(data.stream(), Stream.of("http://a.test/embedded"))
                                    .toArray(String[]::new))
                            .handle(request, out);
                })
                .answer("*", request -> Reply.bytes("application/json", new byte[] {'1'}));
        start(2, "http://a.test/a", "http://b.test/b", "scope.assets=true");

        run(node("a"));

        assertThat(export().urls())
                .containsAll(data)
                .contains("http://a.test/last")
                .doesNotHaveDuplicates();
    }

    @Test
    void aRedirectLeadsBackAcrossShards() throws IOException {
        site.answer(
                        "/",
                        request -> site.requests("/sso").isEmpty()
                                ? Reply.redirect("http://b.test/sso")
                                : Reply.links("/inside"))
                .on("/sso", Reply.redirect("http://a.test/"));
        start(2, "http://a.test/", "http://b.test/b");
        run(node("a"));
        assertThat(export().targets()).containsExactlyInAnyOrder("/", "/b", "/sso", "/inside");
    }

    @Test
    void nodesThatComeAndGoInOrderRepeatNothingAndStayPolite() throws Exception {
        Relay relay = new Relay(site, 4);
        start(
                4,
                Stream.concat(relay.seeds().stream(), Stream.of("politeness.per_host=1"))
                        .toArray(String[]::new));
        Node first = node("a");
        Future<CrawlStatus> a = inBackground(first);
        relay.awaitMore(30);
        Future<CrawlStatus> b = inBackground(node("b"));
        Await.until(() -> Files.isDirectory(temp.resolve("b/state/shards")));
        relay.awaitMore(60);
        assertThat(cluster.status().nodes()).isEqualTo(2);
        first.stop();
        assertThat(a.get().stopReason()).isEqualTo(StopReason.STOPPED);
        relay.awaitMore(30);
        Future<CrawlStatus> again = inBackground(node("a"));
        relay.awaitMore(100);
        relay.end();
        assertThat(List.of(b.get().stopReason(), again.get().stopReason())).containsOnly(StopReason.FINISHED);
        assertThat(export().urls()).containsExactlyInAnyOrderElementsOf(relay.pages());
        assertThat(site.asked()).doesNotHaveDuplicates();
        assertThat(relay.mostAtOnce()).isEqualTo(1);
    }

    @Test
    void aShardThatWasTakenCommitsNothingMore() throws Exception {
        CountDownLatch taken = new CountDownLatch(1);
        site.on(
                "/",
                (request, out) -> {
                    taken.await();
                    Reply.html("<title>stale</title>").handle(request, out);
                },
                Reply.html("<title>fresh</title>"));
        start(1, "http://a.test/");
        Future<CrawlStatus> node = inBackground(node("a"));
        Await.until(() -> !site.asked().isEmpty());
        try (KafkaProducer<byte[], byte[]> rival = brokers.writer("shard-0", Duration.ofSeconds(10))) {
            rival.initTransactions();
        }
        taken.countDown();
        node.get();
        assertThat(export().fields("/", "title")).isEqualTo("fresh");
    }

    @Test
    void aLocalCopyIsKeptOnlyWhileItIsThisCrawlsAndFresh() throws IOException {
        site.tree(20, 0);
        start(1, "http://a.test/");
        ClusterDefinition definition;
        try (ClusterStatusReader statusReader = ClusterStatusReader.read(brokers)) {
            definition = statusReader.definition();
        }
        run(node("a"));
        Path folder = temp.resolve("a/state/shards/0");
        String[] mark;
        try (ShardCache copy = new ShardCache(folder, definition)) {
            copy.restore(brokers, 0);
            assertThat(copy.checkpoint).exists();
            mark = copy.replica().mark().split(" ", -1);
        }
        Fingerprint stray = new Fingerprint(1, 2);
        Map.of(
                        String.join(" ", mark), true,
                        String.join(" ", "1-other", mark[1], mark[2]), false,
                        String.join(" ", mark[0], mark[1] + "0", mark[2]), false,
                        String.join(" ", mark[0], mark[1], "0"), false)
                .forEach((planted, kept) -> {
                    try (ShardCache copy = new ShardCache(folder, definition)) {
                        Commit commit = new Commit(copy.replica().store().totals());
                        commit.admit(stray);
                        copy.replica().write(commit, planted);
                        copy.restore(brokers, 0);
                        assertThat(copy.replica().store().isAdmitted(stray))
                                .as(planted)
                                .isEqualTo(kept);
                        assertThat(copy.replica().store().pagesOf("a.test")).isEqualTo(20);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
        Files.writeString(folder.resolve("db/CURRENT"), "damaged");
        try (ShardCache copy = new ShardCache(folder, definition)) {
            copy.restore(brokers, 0);
            assertThat(copy.replica().store().totals().get(Count.PAGES)).isEqualTo(20);
        }
    }

    @Test
    void aParkedHostEndsTheCrawlUntilANodeJoinsAgain() throws IOException {
        site.on("/robots.txt", Reply.status(500), Reply.status(404));
        start(2, "http://a.test/", "fetch.retries=0");
        CrawlStatus first = run(node("a"));
        assertThat(first.stopReason()).isEqualTo(StopReason.HOSTS_BLOCKED);
        assertThat(first.parked().causes()).containsOnlyKeys("http://a.test");
        assertThat(run(node("a")).stopReason()).isEqualTo(StopReason.FINISHED);
        assertThat(export().targets()).containsExactly("/");
    }

    @Test
    void fetchingWaitsForTheLastSeed() throws IOException {
        site.on("/", Reply.links("/last")).on("/last", Reply.links("/deep"));
        start(
                1,
                Stream.of(
                                Stream.of("http://a.test/"),
                                IntStream.range(0, 100_000).mapToObj(i -> "http://a.test/no" + i),
                                Stream.of("http://a.test/last", "scope.exclude=/no", "limits.max_depth=1"))
                        .flatMap(words -> words)
                        .toArray(String[]::new));
        run(node("a"));
        assertThat(export().targets()).containsExactlyInAnyOrder("/", "/last", "/deep");
    }

    @Test
    void anInboxThatLostLinksIsNamed() throws IOException {
        start(1, "http://a.test/");
        Brokers.await(brokers.admin
                .deleteRecords(Map.of(brokers.partition(Topic.LINKS, 0), RecordsToDelete.beforeOffset(1)))
                .all());
        assertThatThrownBy(() -> run(node("a")))
                .isInstanceOf(CrawlException.class)
                .hasMessageContaining("has lost records");
    }

    @Test
    void maxPagesEndsAnEndlessCrawl() throws IOException {
        Relay relay = new Relay(site, 2);
        start(
                2,
                Stream.concat(relay.seeds().stream(), Stream.of("limits.max_pages=40"))
                        .toArray(String[]::new));
        assertThat(run(node("a")).stopReason()).isEqualTo(StopReason.MAX_PAGES);
        assertThat(export().urls()).doesNotHaveDuplicates().hasSizeBetween(40, 80);
    }

    @Test
    void aLineTooLongForAMessageLosesItsContentAndNothingElse() throws IOException {
        site.on("/", Reply.html("<a href=/next>x</a><p>" + "word ".repeat(1_600_000)));
        start(1, "http://a.test/", "output.markdown=true");
        run(node("a"));
        assertThat(export().fields("/", "status", "truncated", "markdown")).isEqualTo("200 true -");
        assertThat(export().fields("/next", "truncated", "markdown_file")).isEqualTo("- -");
    }

    @ParameterizedTest
    @CsvSource({
        "output.warc=true, output.warc",
        "output.files=true, output.files",
        "monitor.port=9000, cluster status",
        "fetch.headers.Authorization=Bearer hunter2, ${NAME}",
        "fetch.proxy=http://me:hunter2@127.0.0.1:1, fetch.proxy"
    })
    void whatCannotHoldIsRefusedBeforeAnythingIsMade(String setting, String message) {
        assertThatThrownBy(() -> start(1, "http://a.test/", setting))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(cluster::status)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("has no crawl named " + name);
    }

    @Test
    void aStartThatWasCutShortCanBeRepeatedButNotOneThatSucceeded() throws IOException {
        Configuration configuration = new Configuration(Map.of());
        InputStream broken = new ByteArrayInputStream(("http://lost.test/\n".repeat(20_000) + "\0").getBytes(UTF_8));
        assertThatThrownBy(() -> cluster.start(configuration, broken, 2, null)).hasMessageContaining("not plain text");
        assertThatThrownBy(() -> node("a")).hasMessageContaining("has no crawl named");
        start(2, "http://a.test/");
        assertThatThrownBy(() -> start(2, "http://b.test/")).hasMessageContaining("exists already");
        run(node("a"));
        assertThat(export().urls()).containsExactly("http://a.test/");
    }

    /** Each line of the file is a record: topic, partition, offset, key and value. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aStoredCrawlOfEachVersionGoesOn(int version) throws IOException {
        AwkwardSite.serve(site);
        load(Files.readAllLines(Path.of("src/test/resources/formats/cluster-" + version + ".txt")));
        assertThat(run(node("a")).stopReason()).isEqualTo(StopReason.FINISHED);
        assertThat(AwkwardSite.linesOf(export())).isEqualTo(AwkwardSite.LINES);
        assertThat(site.askedBesidesProbes()).contains("/gate").doesNotContain("/", "/login");
        try (ClusterStatusReader statusReader = ClusterStatusReader.read(brokers)) {
            assertThat(statusReader.definition().version()).isEqualTo(ClusterDefinition.VERSION);
        }
    }

    @Test
    void aNewerFormatIsRefused() {
        Base64.Encoder base64 = Base64.getEncoder();
        load(List.of("CRAWL 0 0 " + base64.encodeToString("definition".getBytes(UTF_8)) + " "
                + base64.encodeToString("bloomcrawl cluster 4\n".getBytes(UTF_8))));
        assertThatThrownBy(() -> node("a"))
                .isInstanceOf(CrawlException.class)
                .hasMessageContaining("needs a newer bloomcrawl");
    }

    @Test
    void aHostThatGoesDownCostsNoPage() throws IOException {
        AtomicInteger requests = new AtomicInteger();
        site.answer("*", request -> requests.incrementAndGet() <= 14 ? Reply.status(502) : Reply.links());
        site.answer(
                "/",
                request ->
                        requests.get() > 0 && requests.get() <= 14 ? Reply.status(502) : Reply.links("/1", "/2", "/3"));
        start(2, "http://a.test/", "fetch.retries=1");
        assertThat(run(node("a")).stopReason()).isEqualTo(StopReason.FINISHED);
        assertThat(export().lines())
                .hasSize(4)
                .allMatch(line -> line.get("status").asInt() == 200);
    }

    @ParameterizedTest
    @CsvSource({
        "PAGES, retention.ms, 60000",
        "LINKS, retention.bytes, 1000000",
        "STATE, cleanup.policy, delete",
        "PAGES, cleanup.policy, compact"
    })
    void aTopicThatWouldDropRecordsIsRefused(Topic topic, String key, String value) {
        NewTopic made = topic.describe(name, 2, 1, true);
        made.configs().put(key, value);
        Brokers.await(brokers.admin.createTopics(List.of(made)).all());
        Await.until(() -> Brokers.await(brokers.admin.listTopics().names()).contains(made.name()));
        assertThatThrownBy(() -> start(2, "http://a.test/"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(made.name(), key + "=" + value);
    }

    @Test
    void aNodeRenders() throws IOException {
        Browsers.assumeOne();
        site.on("/", Reply.html("<script>fetch('/api').then(r => r.text()).then(t => document.title = t)</script>"))
                .on("/api", Reply.text("built"));
        start(2, "http://a.test/", "render.mode=auto");
        run(node("a"));
        assertThat(export().fields("/", "title", "rendered")).isEqualTo("built true");
    }

    private void load(List<String> records) {
        Brokers.await(brokers.admin
                .createTopics(Stream.of(Topic.values())
                        .map(topic -> topic.describe(name, 2, 1, true))
                        .toList())
                .all());
        Map<Integer, Long> inboxEnds = new HashMap<>();
        try (KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", broker.address(), "linger.ms", 0),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            Outbox outbox = new Outbox(brokers, producer, new Sharding(2));
            for (String record : records) {
                String[] fields = record.split(" ", -1);
                Topic topic = Topic.valueOf(fields[0]);
                int partition = Integer.parseInt(fields[1]);
                // The state names offsets in the inboxes, so empty parcels stand in for the transactions' markers.
                while (topic == Topic.LINKS && inboxEnds.merge(partition, 1L, Long::sum) <= Long.parseLong(fields[2])) {
                    outbox.send(topic, partition, null, ForwardedLink.pack(List.of()));
                }
                Brokers.await(outbox.sendAndTell(topic, partition, decode(fields[3]), decode(fields[4])));
            }
        }
    }

    private static byte[] decode(String field) {
        return field.equals("-") ? null : Base64.getDecoder().decode(field);
    }
}
