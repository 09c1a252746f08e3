package dev.bloomcrawl.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.system.Processes;
import dev.bloomcrawl.cli.Main;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The command line in a real process. Words that start with -X or -D go to its JVM. */
public final class Child implements AutoCloseable {
    public final Process process;
    private final Path out;
    private final Path err;

    public Child(Path home, String... words) throws IOException {
        this(home, Map.of(), words);
    }

    public Child(Path home, Map<String, String> variables, String... words) throws IOException {
        out = Files.createTempFile(home, "out", null);
        err = Files.createTempFile(home, "err", null);
        ProcessBuilder builder = builder(home, words);
        builder.environment().putAll(variables);
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    public static ProcessBuilder builder(Path home, String... words) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-Dbloomcrawl.home=" + Path.of("").toAbsolutePath(),
                "-cp",
                System.getProperty("java.class.path")));
        List<String> arguments = new ArrayList<>(List.of(Main.class.getName()));
        for (String word : words) {
            (word.startsWith("-X") || word.startsWith("-D") ? command : arguments).add(word);
        }
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        builder.environment().remove("TMPDIR");
        builder.environment().keySet().removeIf(name -> name.matches("(?i).*_proxy"));
        return builder;
    }

    public static Child run(Path home, int expectedStatus, String... words) throws Exception {
        Child child = new Child(home, words);
        child.process.getOutputStream().close();
        child.expect(expectedStatus);
        return child;
    }

    public void expect(int status) throws InterruptedException {
        try {
            assertThat(process.waitFor(90, TimeUnit.SECONDS)).as("it ended").isTrue();
            assertThat(process.exitValue()).as(err()).isEqualTo(status);
        } finally {
            close();
        }
    }

    public String out() {
        return read(out);
    }

    public String err() {
        return read(err);
    }

    /** Sends SIGKILL. */
    @Override
    public void close() {
        Processes.end(process, Duration.ZERO);
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
