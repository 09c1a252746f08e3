package dev.bloomcrawl.base.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.testing.Race;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetsTest {
    @TempDir
    Path temp;

    @ParameterizedTest
    @CsvSource({"32, 1", "256, 1", "256, 12", "8192, 1", "8192, 48"})
    void allMemoryBudgetsTogetherStayUnderTheHeap(long megabytes, int shards) {
        MemoryPlan plan = new MemoryPlan(megabytes << 20, shards);
        long ofOneShard = plan.recentFingerprints()
                + plan.robotsCache()
                + plan.queueBuffers()
                + plan.commitLog()
                + plan.cookieCache();
        assertThat(plan.largestPage() + plan.otherPages() + plan.downloads() + shards * ofOneShard)
                .isLessThan(plan.free() * 8 / 10);
    }

    @Test
    void largePagesTakeTurnsAndEachMayHaveTheWholeLimit() {
        PageMemory memory = new PageMemory(100, 1000);
        AtomicLong inUse = new AtomicLong();
        long timesOverdrawn = Race.sum(8, () -> {
            long overdrawn = 0;
            for (int page = 0; page < 200; page++) {
                try (PageMemory.Claim claim = memory.claim()) {
                    assertThat(claim.take(30) && claim.take(970)).isTrue();
                    overdrawn += inUse.addAndGet(1000) > 1000 ? 1 : 0;
                    assertThat(claim.take(1)).isFalse();
                    inUse.addAndGet(-1000);
                }
            }
            return overdrawn;
        });
        assertThat(timesOverdrawn).isZero();
    }

    @ParameterizedTest
    @CsvSource({"64, 100000, 64", "64, 150, 39", "64, 10, 1"})
    void fewDescriptorsLowerTheRequestsAtOnce(int threads, long free, int requests) {
        assertThat(DescriptorPlan.of(threads, free).requests()).isEqualTo(requests);
    }

    @Test
    void aLibraryThatOneFolderCannotLoadIsLoadedFromTheNext() throws IOException {
        List<Path> tried = new ArrayList<>();
        TempFolders.loadLibrary("test", temp, folder -> {
            tried.add(folder.toPath());
            if (folder.toPath().startsWith(temp)) {
                throw new UnsatisfiedLinkError("failed to map segment");
            }
        });
        assertThat(tried).hasSize(2).noneMatch(Files::exists);
    }
}
