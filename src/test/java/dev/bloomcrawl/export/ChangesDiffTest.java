package dev.bloomcrawl.export;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.difflib.UnifiedDiffUtils;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ChangesDiffTest {
    @Test
    void aDiffTurnsTheOldTextIntoTheNewAndRemovesBeforeItAdds() throws Exception {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            List<String> old = someLines(random);
            List<String> now = someLines(random);
            String diff = Changes.diff(
                    "page", Map.of("text", String.join("\n", old)), Map.of("text", String.join("\n", now)));
            assertThat(UnifiedDiffUtils.parseUnifiedDiff(diff.lines().toList()).applyTo(old))
                    .as(diff)
                    .isEqualTo(now);
            assertThat(diff).doesNotContainPattern("\n\\+\\d\n-");
        }
    }

    private static List<String> someLines(Random random) {
        return random.ints(1 + random.nextInt(15), 0, 6)
                .mapToObj(String::valueOf)
                .toList();
    }
}
