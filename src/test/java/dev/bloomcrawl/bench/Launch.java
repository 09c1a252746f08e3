package dev.bloomcrawl.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** One whole process of {@code ./bloomcrawl}. Its peak memory is read from Linux's /proc. */
record Launch(long startedAt, double seconds, double cpuSeconds, long peakMegabytes) {
    static Launch of(String javaOptions, List<String> words) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("./bloomcrawl"));
        command.addAll(words);
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        builder.environment().merge("JAVA_OPTS", javaOptions, (given, ours) -> given + " " + ours);
        long start = System.nanoTime();
        Process process = builder.start();
        long peak = 0;
        Duration cpu = Duration.ZERO;
        while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
            peak = Math.max(peak, peakKilobytes(process.pid()));
            cpu = process.info().totalCpuDuration().orElse(cpu);
        }
        if (process.exitValue() != 0) {
            throw new IllegalStateException("bloomcrawl ended with status " + process.exitValue());
        }
        return new Launch(start, (System.nanoTime() - start) / 1e9, cpu.toMillis() / 1e3, peak >> 10);
    }

    static long peakKilobytes(long pid) {
        try {
            return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
                    .filter(line -> line.startsWith("VmHWM"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.1f s, %.1f CPU s, peak RSS %d MB", seconds, cpuSeconds, peakMegabytes);
    }
}
