package dev.bloomcrawl.testing;

import ch.qos.logback.classic.Level;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.slf4j.LoggerFactory;

/** A real single-node Kafka broker on loopback. It uses no other test class, so that scripts/local-kafka can run this one file. */
public final class Broker implements AutoCloseable {
    private final Properties properties = new Properties();
    private final int port;
    private KafkaRaftServer server;

    /** Runs one until the process is ended. Takes a data folder and a port. */
    public static void main(String[] arguments) throws IOException {
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger("ROOT")).setLevel(Level.ERROR);
        int port = Integer.parseInt(arguments[1]);
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
        } catch (IOException e) {
            System.err.println("local-kafka: cannot listen on port " + port + ": " + e.getMessage());
            System.exit(1);
        }
        Broker broker = new Broker(Path.of(arguments[0]), port, Map.of());
        Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
        System.out.println("Kafka is ready at " + broker.address() + ", with its data in " + arguments[0]);
        broker.server.awaitShutdown();
    }

    /** Starts it. {@code more} overrides its properties; a listener named there is added to its own. */
    public Broker(Path folder, int port, Map<String, String> more) throws IOException {
        this.port = port;
        String controller = "127.0.0.1:" + freePort();
        properties.putAll(Map.of(
                "process.roles", "broker,controller",
                "node.id", "1",
                "controller.quorum.voters", "1@" + controller,
                "controller.listener.names", "CONTROLLER",
                "listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
                "log.dirs", folder.resolve("logs").toAbsolutePath().toString(),
                "log.cleaner.dedupe.buffer.size", String.valueOf(16 << 20),
                "group.initial.rebalance.delay.ms", "0",
                "broker.session.timeout.ms", "4000",
                "broker.heartbeat.interval.ms", "500"));
        properties.putAll(Map.of(
                "offsets.topic.replication.factor", "1",
                "offsets.topic.num.partitions", "1",
                "transaction.state.log.replication.factor", "1",
                "transaction.state.log.min.isr", "1",
                "transaction.state.log.num.partitions", "4"));
        properties.putAll(more);
        properties.put(
                "listeners",
                "PLAINTEXT://" + address() + ",CONTROLLER://" + controller
                        + (more.containsKey("listeners") ? "," + more.get("listeners") : ""));
        Path file = Files.createDirectories(folder).resolve("server.properties");
        try (OutputStream out = Files.newOutputStream(file)) {
            properties.store(out, null);
        }
        if (Files.notExists(folder.resolve("logs/meta.properties"))) {
            StorageTool.execute(
                    new String[] {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", file.toString()},
                    new PrintStream(OutputStream.nullOutputStream()));
        }
        start();
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    /** Starts it again after {@link #close}. */
    public void start() {
        server = new KafkaRaftServer(KafkaConfig.fromProps(properties), Time.SYSTEM);
        server.startup();
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
