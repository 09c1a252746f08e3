package dev.bloomcrawl.job.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.job.engine.Environment;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import dev.bloomcrawl.testing.Broker;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import okhttp3.tls.HeldCertificate;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class BrokersTest {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    @TempDir
    Path temp;

    @Test
    void aCrawlRunsOverTlsAndSasl() throws Exception {
        HeldCertificate certificate = new HeldCertificate.Builder()
                .addSubjectAlternativeName("127.0.0.1")
                .build();
        Path trusted = Files.writeString(temp.resolve("broker.pem"), certificate.certificatePem());
        String secure = "127.0.0.1:" + Broker.freePort();
        String client =
                "security.protocol=SASL_SSL\r\nsasl.mechanism=PLAIN\r\nssl.truststore.type=PEM\r\nssl.truststore.location="
                        + trusted + "\r\nsasl.jaas.config=" + LOGIN + "username=\"node\" password=\"%s\";\r\n";
        try (Site site = new Site();
                Broker ignored = new Broker(
                        temp.resolve("broker"),
                        Broker.freePort(),
                        Map.of(
                                "listeners",
                                "SASL_SSL://" + secure,
                                "sasl.enabled.mechanisms",
                                "PLAIN",
                                "listener.name.sasl_ssl.plain.sasl.jaas.config",
                                LOGIN + "user_node=\"hunter2\";",
                                "ssl.keystore.type",
                                "PEM",
                                "ssl.keystore.key",
                                certificate.privateKeyPkcs8Pem(),
                                "ssl.keystore.certificate.chain",
                                certificate.certificatePem()));
                Brokers right = new Brokers("c", secure, properties("\ufeff" + client.formatted("hunter2")));
                Brokers wrong = new Brokers("c", secure, properties(client.formatted("hunter3")))) {
            Cluster cluster = new Cluster(right);
            cluster.start(new Configuration(Map.of()).seeds(List.of(site.url("/")), null), null, 1, null);
            assertThat(ClusterTestBase.run(
                                    cluster.join(temp.resolve("node"), saved -> saved, Environment.real(Hooks.NONE)))
                            .stopReason())
                    .isEqualTo(StopReason.FINISHED);
            assertThatThrownBy(new Cluster(wrong)::status)
                    .isInstanceOf(CrawlException.class)
                    .hasMessageContaining("cannot log in")
                    .hasMessageNotContaining("hunter");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"password=two hunter2;", "password=\"x\" hunter2", "password=\"x\"; hunter2 hunter2;"})
    void aMalformedLoginIsNotQuoted(String rest) throws IOException {
        Path file =
                properties("security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config=" + LOGIN + rest);
        assertThatThrownBy(() -> new Brokers("c", "127.0.0.1:1", file))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("sasl.jaas.config")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aBrokerThatDoesNotAnswerIsNamed() throws IOException {
        try (Site notKafka = new Site();
                Brokers brokers = new Brokers(
                        "c",
                        "127.0.0.1:" + notKafka.address().getPort(),
                        properties("default.api.timeout.ms=300\nrequest.timeout.ms=300"))) {
            assertThatThrownBy(new Cluster(brokers)::status)
                    .isInstanceOf(CrawlException.class)
                    .hasMessageStartingWith("no answer from Kafka at " + brokers.addresses());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "http://a.test/, 127.0.0.1:1, name",
        "a.b, 127.0.0.1:1, name",
        "c, localhost, HOST:PORT",
        "c, kafka://127.0.0.1:1, HOST:PORT"
    })
    void aBadNameOrAddressIsRefused(String name, String addresses, String message) {
        assertThatThrownBy(() -> new Brokers(name, addresses, null))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    private Path properties(String text) throws IOException {
        return Files.writeString(Files.createTempFile(temp, "kafka", ".properties"), text);
    }

    @Test
    void aBrokerWhoseNameIsGoneMayComeBackButABadSettingWillNot() {
        assertThat(new KafkaRetries()
                        .allow(new KafkaException(new org.apache.kafka.common.config.ConfigException(
                                "No resolvable bootstrap urls given in bootstrap.servers"))))
                .isTrue();
        assertThat(new KafkaRetries()
                        .allow(new KafkaException(new org.apache.kafka.common.config.ConfigException("acks", "some"))))
                .isFalse();
    }
}
