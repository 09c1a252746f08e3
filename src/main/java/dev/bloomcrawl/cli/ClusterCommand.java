package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.config.Quantities;
import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.core.store.StopReason;
import dev.bloomcrawl.job.cluster.Brokers;
import dev.bloomcrawl.job.cluster.Cluster;
import dev.bloomcrawl.job.cluster.Node;
import dev.bloomcrawl.job.engine.Environment;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.output.inspect.CrawlStatus;
import dev.bloomcrawl.output.monitor.StatusJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cluster",
        description = "Run one crawl on many machines, over Kafka.",
        subcommands = {
            ClusterCommand.Start.class,
            ClusterCommand.Join.class,
            ClusterCommand.Status.class,
            ClusterCommand.Export.class
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  bloomcrawl cluster start news --brokers kafka:9092 -s seeds.txt",
            "  bloomcrawl cluster join news --brokers kafka:9092",
            "  bloomcrawl cluster export news --brokers kafka:9092 > pages.jsonl"
        })
final class ClusterCommand {
    private ClusterCommand() {}

    /** A command on a named crawl. */
    abstract static class OnCluster extends Subcommand {
        @Parameters(index = "0", paramLabel = "NAME", description = "The crawl's name.")
        String name = "";

        @Option(
                names = "--brokers",
                required = true,
                paramLabel = "HOST:PORT",
                description = "One or more of Kafka's brokers, with commas between.")
        String addresses = "";

        @Option(
                names = "--kafka-config",
                paramLabel = "FILE",
                description = "A Kafka client's properties, for TLS and SASL.")
        @Nullable
        Path properties;

        OnCluster(Terminal terminal) {
            super(terminal);
        }

        abstract int run(Cluster cluster) throws IOException;

        @Override
        public Integer call() throws IOException {
            try (Brokers brokers = new Brokers(name, addresses, properties)) {
                return run(new Cluster(brokers));
            }
        }

        /** Returns another command on the same crawl, ready to paste into a shell. */
        String command(String verb) {
            return Shell.program() + " cluster " + verb + " " + name + " --brokers " + Shell.quoted(addresses)
                    + (properties == null ? "" : " --kafka-config " + Shell.quoted(properties.toString()));
        }

        Summary summary(CrawlStatus status) {
            boolean atLimit = status.stopReason() == StopReason.MAX_PAGES
                    || (status.stopReason() == StopReason.HOSTS_BLOCKED
                            && status.parked().count() == 0);
            return new Summary(status, command("export"), atLimit ? "" : command("join"), Gaps.Remedies.IN_A_CLUSTER);
        }
    }

    @Command(name = "start", description = "Put a crawl's seeds and settings in Kafka, and return.")
    static final class Start extends OnCluster {
        @Parameters(
                index = "1..*",
                paramLabel = "URL",
                description = "Seeds. A bare host name means https, or http on loopback.")
        List<String> urls = new ArrayList<>();

        @Option(
                names = "--partitions",
                paramLabel = "N",
                description = "Its shards, and so the most nodes that it can use (default: 12).")
        String partitions = "12";

        @Option(
                names = "--replication",
                paramLabel = "N",
                description = "Copies of each record (default: 3, or one on each broker).")
        @Nullable
        String replication;

        @Mixin
        CrawlFlags flags = new CrawlFlags();

        Start(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(Cluster cluster) throws IOException {
            int shards = parse("--partitions", partitions, text -> (int) Quantities.count(text, 1, 4096));
            Integer copies = replication == null
                    ? null
                    : parse("--replication", replication, text -> (int) Quantities.count(text, 1, 100));
            Signals.handle(
                    terminal,
                    "Stopped while sending the seeds. They are kept all together or not at all, so run the same command again.");
            long seeds = cluster.start(
                    flags.applyTo(new Configuration(System.getenv()), urls), flags.seedStream(), shards, copies);
            terminal.line("Started " + name + " with " + Figures.count(seeds, "seed") + " and "
                    + Figures.count(shards, "shard") + ". On each machine, run: " + command("join"));
            return 0;
        }
    }

    @Command(name = "join", description = "Run a node until the crawl ends. Nodes may come and go at any time.")
    static final class Join extends OnCluster {
        @Option(
                names = {"-o", "--output"},
                paramLabel = "DIR",
                description = "This node's log and cache (default: crawl-node).")
        Path directory = Path.of("crawl-node");

        @Option(
                names = "--threads",
                paramLabel = "N",
                description = "Requests at once on this node (default: the crawl's).")
        @Nullable
        String threads;

        Join(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(Cluster cluster) throws IOException {
            CrawlStatus status;
            Signals signals = Signals.handle(terminal, "Stopped before this node had joined. Nothing is lost.");
            try (Node node = cluster.join(
                            directory,
                            saved -> threads == null ? saved : saved.set("threads", threads, "--threads"),
                            Environment.real(Hooks.NONE));
                    Ticker ignored = Progress.show(terminal, node::totals)) {
                signals.stopBy(node::stop);
                Logging.toFile(node.directory().log());
                status = node.run();
            }
            if (status.stopReason() == StopReason.STOPPED || status.stopReason() == StopReason.MAX_TIME) {
                terminal.line("This node has left; any others take over its shards.");
            }
            return ForegroundRun.conclude(status, summary(status), null, signals, terminal);
        }
    }

    @Command(name = "status", description = "Show how far the crawl is.")
    static final class Status extends OnCluster {
        @Option(names = "--json", description = "Print one JSON object.")
        boolean json;

        Status(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(Cluster cluster) throws IOException {
            Cluster.Status status = cluster.status();
            List<String> lines = new ArrayList<>();
            if (json) {
                lines.add(Json.object(out -> {
                    StatusJson.write(out, status.crawl());
                    out.writeNumberProperty("nodes", status.nodes());
                    out.writeNumberProperty("shards", status.shards());
                }));
            } else {
                Summary summary = summary(status.crawl());
                lines.addAll(
                        status.crawl().stopReason() == StopReason.STOPPED
                                ? summary.details("Waiting for a node")
                                : summary.details());
                lines.add(
                        1,
                        Summary.row(
                                "cluster",
                                Figures.count(status.nodes(), "node") + ", "
                                        + Figures.count(status.shards(), "shard")));
            }
            StandardOutput.printAll(lines);
            return 0;
        }
    }

    @Command(name = "export", description = "Print the crawl's pages.jsonl, as far as it is committed.")
    static final class Export extends OnCluster {
        Export(Terminal terminal) {
            super(terminal);
        }

        @Override
        int run(Cluster cluster) throws IOException {
            StandardOutput out = new StandardOutput();
            cluster.export(line -> {
                try {
                    out.print(line);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            out.flush();
            return 0;
        }
    }
}
