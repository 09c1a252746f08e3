package dev.bloomcrawl.job.lists;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.url.Canonicalizer;
import dev.bloomcrawl.core.store.RocksLibrary;
import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.filter.BloomFilter;
import dev.bloomcrawl.model.ConfigException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Exact answers on lists of URLs or other lines, in the order and spelling in which they first appear. Bloom filters
 * settle most lines; only the suspects that they leave are counted, by their whole keys, on disk. The price is that the
 * lists are read several times.
 */
public final class TextLists {
    private final List<Input> inputs = new ArrayList<>();
    private final Map<Input, Long> lengths = new HashMap<>();
    private final Canonicalizer urls = Configuration.defaultComparison();
    private final Path scratch;
    private final Printer out;
    private final ListProgress progress;

    public TextLists(List<Input> given, Path scratch, Printer out, ListProgress progress) throws IOException {
        this.scratch = scratch;
        this.out = out;
        this.progress = progress;
        for (Input each : given) {
            progress.begin("counting " + each.name());
            Input input = each.rereadable(scratch);
            try (LineReader lines = input.lines(() -> {})) {
                while (lines.next()) {
                    progress.advance(1);
                }
            }
            inputs.add(input);
            lengths.put(input, progress.lines());
        }
    }

    public void answer(ListQuery question) throws IOException {
        BloomFilter suspects = question == ListQuery.COMMON ? maybeCommon() : maybeRepeated();
        RocksLibrary.load(scratch);
        try (ScratchTable counts = new ScratchTable(scratch.resolve("counts"))) {
            switch (question) {
                case UNIQUE -> {
                    for (Input input : inputs) {
                        print(input, suspects, true, key -> counts.advance(key, 0));
                    }
                }
                case ONCE -> {
                    for (Input input : inputs) {
                        count(input, suspects, key -> counts.put(key, Math.min(2, counts.count(key) + 1)));
                    }
                    for (Input input : inputs) {
                        print(input, suspects, true, key -> counts.count(key) == 1);
                    }
                }
                case COMMON -> {
                    // A key's count is the number of lists that have it, as long as all so far do.
                    for (int i = 1; i < inputs.size(); i++) {
                        int earlier = i - 1;
                        count(inputs.get(i), suspects, key -> counts.advance(key, earlier));
                    }
                    print(inputs.get(0), suspects, false, key -> counts.advance(key, inputs.size() - 1));
                }
            }
        }
    }

    private BloomFilter maybeRepeated() throws IOException {
        long lines = inputs.stream().mapToLong(this::lengthOf).sum();
        BloomFilter seen = filterFor(lines, lines);
        BloomFilter repeated = filterFor(lines / 2, lines);
        for (Input input : inputs) {
            pass("screening", input, batch -> {
                seen.add(batch.hashes);
                batch.addThoseAnswered(false, repeated);
            });
        }
        return repeated;
    }

    /** The shortest list goes first, and so sets the filters' size. */
    private BloomFilter maybeCommon() throws IOException {
        List<Input> byLength =
                inputs.stream().sorted(Comparator.comparingLong(this::lengthOf)).toList();
        long lines = lengthOf(byLength.get(0));
        BloomFilter inAll = null;
        for (Input input : byLength) {
            BloomFilter before = inAll;
            BloomFilter after = filterFor(lines, lines);
            pass("screening", input, batch -> {
                if (before == null) {
                    after.add(batch.hashes);
                } else {
                    before.mightContain(batch.hashes);
                    batch.addThoseAnswered(true, after);
                }
            });
            inAll = after;
        }
        return Objects.requireNonNull(inAll);
    }

    /** Two are alive at a time. In a small heap they are coarser, which costs time but not truth. */
    private static BloomFilter filterFor(long keys, long keysOfLargest) {
        double rate = 0.01;
        while (rate < 0.3
                && BloomFilter.bytesNeeded(keysOfLargest + 1, rate, 1)
                        > Runtime.getRuntime().maxMemory() / 4) {
            rate *= 2;
        }
        HeapCheck.require(2 * BloomFilter.bytesNeeded(keysOfLargest + 1, rate, 1), "a list of this length");
        return BloomFilter.create(keys + 1, rate);
    }

    private void count(Input input, BloomFilter suspects, Consumer<byte[]> counter) throws IOException {
        pass("confirming", input, batch -> {
            suspects.mightContain(batch.hashes);
            for (int i = 0; i < batch.size(); i++) {
                if (batch.hashes.answer(i)) {
                    counter.accept(batch.keys.get(i));
                }
            }
        });
    }

    private void print(Input input, BloomFilter suspects, boolean printsOthers, Predicate<byte[]> printsSuspect)
            throws IOException {
        pass("answering from", input, batch -> {
            suspects.mightContain(batch.hashes);
            for (int i = 0; i < batch.size(); i++) {
                if (batch.hashes.answer(i) ? printsSuspect.test(batch.keys.get(i)) : printsOthers) {
                    out.print(batch.lines.get(i));
                }
            }
        });
    }

    private void pass(String verb, Input input, LineBatch.Step step) throws IOException {
        progress.begin(verb + " " + input.name());
        LineBatch.forEach(input, urls, progress, out, step);
        if (progress.lines() != lengthOf(input)) {
            throw new ConfigException(input.name() + " changed while it was read; try again on a copy");
        }
    }

    private long lengthOf(Input input) {
        return Objects.requireNonNull(lengths.get(input));
    }
}
