package dev.bloomcrawl.job.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.job.engine.Environment;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Broker;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Brokers that are set up as managed services and careful operators set them up. */
@Timeout(value = 200, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class ManagedBrokerTest {
    /** Refuses small segments. The broker makes it by its name. */
    public static final class LargeSegments implements org.apache.kafka.server.policy.CreateTopicPolicy {
        @Override
        public void validate(RequestMetadata request) {
            if (request.topic().startsWith("bloomcrawl") && request.configs().containsKey("segment.bytes")) {
                throw new org.apache.kafka.common.errors.PolicyViolationException("segment.bytes is too small");
            }
        }

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {}
    }

    @TempDir
    Path temp;

    private final Site site = new Site();

    @AfterEach
    void close() throws IOException {
        site.close();
    }

    @Test
    void aLeastSegmentSizeAndShortTransactionsAreNoObstacle() throws IOException {
        try (Broker broker = broker(Map.of(
                        "create.topic.policy.class.name",
                        LargeSegments.class.getName(),
                        "transaction.max.timeout.ms",
                        "20000"));
                Brokers brokers = new Brokers("c", broker.address(), null);
                Brokers insisting = new Brokers("d", broker.address(), properties("transaction.timeout.ms=21000"))) {
            start(brokers);
            assertThat(join(brokers).stopReason()).isEqualTo(StopReason.FINISHED);
            assertThatThrownBy(() -> start(insisting)).hasMessageContaining("set transaction.timeout.ms");
        }
    }

    @Test
    void tooFewBrokersForKafkasOwnTopicsAreNamed() throws IOException {
        try (Broker broker = broker(Map.of("transaction.state.log.replication.factor", "3"));
                Brokers brokers = new Brokers("c", broker.address(), null)) {
            assertThatThrownBy(() -> start(brokers))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("transaction.state.log.replication.factor=3");
        }
    }

    /** With its unstable features, a broker of 4.2 reports the metadata version of 4.3. */
    @Test
    void aReleaseThatCanLeaveATransactionOpenIsRefusedWithOneReplica() throws IOException {
        try (Broker broker = broker(Map.of("unstable.feature.versions.enable", "true"));
                Brokers brokers = new Brokers("c", broker.address(), null)) {
            assertThatThrownBy(() -> start(brokers))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("runs Kafka 4.3");
            assertThat(Brokers.await(brokers.admin.listTopics().names())).isEmpty();
        }
    }

    @Test
    void aNodeThatIsNotAuthorisedFailsAndSaysSo() throws IOException {
        try (Broker broker = broker(Map.of(
                "authorizer.class.name",
                "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "allow.everyone.if.no.acl.found",
                "true"))) {
            for (String refused : List.of(
                    "TRANSACTIONAL_ID WRITE .shard-0", "TOPIC WRITE .pages", "TOPIC READ .links", "GROUP READ ")) {
                String[] words = refused.split(" ", -1);
                try (Brokers brokers = new Brokers(words[0] + words[1], broker.address(), null)) {
                    start(brokers);
                    ResourcePattern resource = new ResourcePattern(
                            ResourceType.valueOf(words[0]), brokers.group() + words[2], PatternType.LITERAL);
                    Brokers.await(brokers.admin
                            .createAcls(List.of(
                                    new AclBinding(
                                            resource,
                                            new AccessControlEntry(
                                                    "User:*", "*", AclOperation.ALL, AclPermissionType.ALLOW)),
                                    new AclBinding(
                                            resource,
                                            new AccessControlEntry(
                                                    "User:*",
                                                    "*",
                                                    AclOperation.valueOf(words[1]),
                                                    AclPermissionType.DENY))))
                            .all());
                    Await.until(() -> Brokers.await(brokers.admin
                                            .describeAcls(new AclBindingFilter(
                                                    resource.toFilter(), AccessControlEntryFilter.ANY))
                                            .values())
                                    .size()
                            == 2);
                    assertThatThrownBy(() -> join(brokers), refused)
                            .isInstanceOf(CrawlException.class)
                            .hasMessageContaining("does not authorise");
                }
            }
        }
    }

    @Test
    void anErrorThatNothingExplainsIsNotTriedForEver() {
        KafkaRetries retries = new KafkaRetries();
        assertThat(IntStream.range(0, 100)
                        .filter(i -> retries.allow(new KafkaException("odd")))
                        .count())
                .isEqualTo(10);
        assertThat(retries.allow(new org.apache.kafka.common.errors.TimeoutException()))
                .isTrue();
    }

    @Test
    void aLoginByOAuthFindsItsClasses() throws IOException {
        Path token = Files.writeString(temp.resolve("token"), "not a token");
        Path file = properties("security.protocol=SASL_PLAINTEXT\nsasl.mechanism=OAUTHBEARER\n"
                + "sasl.login.callback.handler.class=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler\n"
                + "sasl.jaas.config=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;\n"
                + "sasl.oauthbearer.token.endpoint.url=" + token.toUri());
        System.setProperty(
                "org.apache.kafka.sasl.oauthbearer.allowed.urls", token.toUri().toString());
        assertThatThrownBy(() -> new Brokers("c", "127.0.0.1:" + site.address().getPort(), file))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("JWT");
    }

    private Broker broker(Map<String, String> more) throws IOException {
        return new Broker(temp.resolve("broker"), Broker.freePort(), more);
    }

    private Path properties(String text) throws IOException {
        return Files.writeString(temp.resolve("kafka.properties"), text);
    }

    private void start(Brokers brokers) throws IOException {
        new Cluster(brokers).start(new Configuration(Map.of()).seeds(List.of(site.url("/")), null), null, 1, null);
    }

    private CrawlStatus join(Brokers brokers) throws IOException {
        return ClusterTestBase.run(
                new Cluster(brokers).join(temp.resolve("node"), saved -> saved, Environment.real(Hooks.NONE)));
    }
}
