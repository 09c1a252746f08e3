package dev.bloomcrawl.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.netpreserve.jwarc.MessageVersion;
import org.netpreserve.jwarc.WarcReader;
import org.netpreserve.jwarc.WarcRecord;

/** The records under a crawl's {@code warc/}, read with jwarc, whose digests have been checked. */
public record Archive(List<Item> items) {
    /** The block has one character a byte. */
    public record Item(String type, String url, String truncated, String block) {
        public String body() {
            return block.substring(block.indexOf("\r\n\r\n") + 4);
        }
    }

    public static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve("warc"))) {
            return files.sorted().toList();
        }
    }

    public static Archive in(Path directory) throws IOException {
        List<Item> items = new ArrayList<>();
        for (Path file : files(directory)) {
            assertThat(file.toString()).endsWith(".warc.gz");
            int first = items.size();
            try (WarcReader reader = new WarcReader(file)) {
                reader.calculateBlockDigest();
                for (WarcRecord record : reader) {
                    items.add(new Item(
                            record.type(),
                            record.headers().first("WARC-Target-URI").orElse(""),
                            record.headers().first("WARC-Truncated").orElse(""),
                            new String(record.body().stream().readAllBytes(), ISO_8859_1)));
                    assertThat(record.version()).isEqualTo(MessageVersion.WARC_1_1);
                    assertThat(record.calculatedBlockDigest()).isPresent().isEqualTo(record.blockDigest());
                }
            }
            assertThat(items.get(first).type()).isEqualTo("warcinfo");
        }
        return new Archive(items);
    }

    /** Runs jwarc's own {@code validate} on every file. */
    public static void validate(Path directory) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "org.netpreserve.jwarc.tools.WarcTool",
                "validate"));
        files(directory).forEach(file -> command.add(file.toString()));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(said).isZero();
    }

    public List<String> urls(String type) {
        return items.stream()
                .filter(item -> item.type().equals(type))
                .map(Item::url)
                .sorted()
                .toList();
    }

    public Item response(String url) {
        assertThat(urls("response")).containsOnlyOnce(url);
        return items.stream()
                .filter(item -> item.type().equals("response") && item.url().equals(url))
                .findAny()
                .orElseThrow();
    }
}
