package dev.bloomcrawl.job.lists;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.filter.AtomicBitmap;
import dev.bloomcrawl.filter.TwoBitMap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/** Answers on lists of unsigned 32-bit integers, in ascending order. Memory is one bitmap, whatever their length. */
public record IntegerLists(List<Input> inputs, Path scratch, Printer out, ListProgress progress) {
    private static final long ALL = 1L << 32;

    public void answer(ListQuery question) throws IOException {
        HeapCheck.require(question == ListQuery.ONCE ? ALL / 4 : ALL / 8, "the bitmap");
        switch (question) {
            case UNIQUE -> unique();
            case ONCE -> once();
            case COMMON -> common();
        }
    }

    private void unique() throws IOException {
        AtomicBitmap present = new AtomicBitmap(ALL);
        for (Input input : inputs) {
            read(input, present::set);
        }
        print(present);
    }

    private void once() throws IOException {
        TwoBitMap counts = new TwoBitMap(ALL);
        for (Input input : inputs) {
            read(input, counts::add);
        }
        progress.begin("printing");
        for (long number = counts.nextAdded(0); number >= 0; number = counts.nextAdded(number + 1)) {
            if (counts.get(number) == TwoBitMap.Seen.ONCE) {
                print(number);
            }
        }
    }

    /** While the bitmap takes the next list, what the earlier ones have in common waits on disk. */
    private void common() throws IOException {
        AtomicBitmap present = new AtomicBitmap(ALL);
        read(inputs.get(0), present::set);
        for (Input input : inputs.subList(1, inputs.size())) {
            SpilledBitmap earlier = SpilledBitmap.drain(present, scratch.resolve("common"));
            read(input, present::set);
            earlier.retainIn(present);
        }
        print(present);
    }

    private void print(AtomicBitmap numbers) throws IOException {
        progress.begin("printing");
        for (long number = numbers.nextSet(0); number >= 0; number = numbers.nextSet(number + 1)) {
            print(number);
        }
    }

    private void print(long number) throws IOException {
        out.print(Long.toString(number).getBytes(US_ASCII));
        progress.advance(1);
    }

    private void read(Input input, LongConsumer sink) throws IOException {
        progress.begin("reading " + input.name());
        // Apart from the parsing, the cache misses of many numbers overlap.
        long[] batch = new long[256];
        try (LineReader lines = input.lines(() -> {})) {
            int count;
            do {
                for (count = 0; count < batch.length && lines.next(); count++) {
                    batch[count] = parse(lines);
                }
                Arrays.stream(batch, 0, count).forEach(sink);
                progress.advance(count);
            } while (count == batch.length);
        }
    }

    private static long parse(LineReader line) {
        int start = line.start;
        int end = line.end;
        while (LineReader.isBlank(line.buffer[start])) {
            start++;
        }
        while (LineReader.isBlank(line.buffer[end - 1])) {
            end--;
        }
        long number = 0;
        for (int i = start; i < end; i++) {
            int digit = line.buffer[i] - '0';
            number = 10 * number + digit;
            if (digit < 0 || digit > 9 || number >= ALL) {
                String shown = new String(line.buffer, start, Math.min(40, end - start), UTF_8);
                throw line.error("\"" + shown + "\" is not an integer from 0 to 4294967295 in plain digits");
            }
        }
        return number;
    }
}
