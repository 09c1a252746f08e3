package dev.bloomcrawl.output.monitor;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** The pages done over the whole run, in a bounded number of samples that grow coarser as it goes on. Thread-safe. */
final class Timeline {
    private static final int MOST_SAMPLES = 240;

    private record Sample(long millis, long pages) {}

    private final List<Sample> samples = new ArrayList<>();
    private long ticks;
    private long ticksPerSample = 1;

    /** To be called at a steady pace. The latest call is always shown. */
    synchronized void sample(long millis, long pages) {
        if (ticks > 0 && (ticks - 1) % ticksPerSample != 0) {
            samples.remove(samples.size() - 1);
        }
        ticks++;
        samples.add(new Sample(millis, pages));
        if (samples.size() > MOST_SAMPLES && (ticks - 1) % ticksPerSample == 0) {
            for (int i = 1; i < samples.size(); i++) {
                samples.remove(i);
            }
            ticksPerSample *= 2;
        }
    }

    /** Writes pairs of the seconds since the start, and the pages a second up to then. */
    synchronized void write(JsonGenerator json) {
        json.writeArrayPropertyStart("timeline");
        for (int i = 1; i < samples.size(); i++) {
            Sample before = samples.get(i - 1);
            Sample sample = samples.get(i);
            json.writeStartArray()
                    .writeNumber((sample.millis() - samples.get(0).millis()) / 1000.0)
                    .writeNumber(
                            (sample.pages() - before.pages()) * 1000.0 / Math.max(1, sample.millis() - before.millis()))
                    .writeEndArray();
        }
        json.writeEndArray();
    }
}
