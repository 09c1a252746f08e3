package dev.bloomcrawl.output.export;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.PatchFailedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An independent library applies each diff, and says how short it could be. */
class UnifiedDiffTest {
    private final Random random = new Random(1);

    @Test
    void itHasTheUsualFormatAndNoControlCharacters() {
        assertThat(UnifiedDiff.of("page", letters("abcdefghij"), letters("a\033cdefghijk")))
                .isEqualTo("--- page\n+++ page\n@@ -1,4 +1,4 @@\n a\n-b\n+ \n c\n d\n@@ -9,2 +9,3 @@\n i\n j\n+k\n");
        assertThat(UnifiedDiff.of("page", List.of(), letters("a"))).endsWith("@@ -0,0 +1,1 @@\n+a\n");
        assertThat(UnifiedDiff.of("page", letters("a"), List.of())).endsWith("@@ -1,1 +0,0 @@\n-a\n");
        assertThat(UnifiedDiff.of("page", letters("ab"), letters("ab"))).isEmpty();
    }

    @Test
    void aSmallDiffIsAsShortAsCanBe() throws PatchFailedException {
        for (int round = 0; round < 2000; round++) {
            List<String> old = randomLines(random.nextInt(25), 6);
            List<String> current = randomLines(random.nextInt(25), 6);
            assertThat(checkedEdits(old, current))
                    .isEqualTo(DiffUtils.diff(old, current).getDeltas().stream()
                            .mapToLong(delta ->
                                    delta.getSource().size() + delta.getTarget().size())
                            .sum());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 50, 2000, 1_000_000})
    void aLongTextInAnotherOrderGetsARightDiff(int distinctLines) throws PatchFailedException {
        List<String> old = randomLines(5000, distinctLines);
        List<String> current = new ArrayList<>(old);
        Collections.reverse(current);
        checkedEdits(old, current);
        Collections.shuffle(current, random);
        checkedEdits(old, current.subList(0, 3000));
        Collections.sort(current);
        checkedEdits(old.subList(0, 700), current);
    }

    /** A quadratic search would need some 10^11 steps for this. */
    @Test
    void aHugeTableIsReversed() {
        List<String> old = IntStream.range(0, 300_000).mapToObj(String::valueOf).toList();
        List<String> current = new ArrayList<>(old);
        Collections.reverse(current);
        assertThat(edits(UnifiedDiff.of("page", old, current))).isEqualTo(2L * (old.size() - 1));
    }

    @Test
    void aMovedBlockAndManyScatteredEditsLeaveTheRestAlone() throws PatchFailedException {
        List<String> rows = IntStream.range(0, 10_000)
                .mapToObj(n -> n % 2 == 0 ? "row " + n : "")
                .toList();
        List<String> moved = new ArrayList<>(rows);
        Collections.rotate(moved, 1000);
        assertThat(checkedEdits(rows, moved)).isEqualTo(2000);

        List<String> repeating = randomLines(10_000, 5);
        List<String> thinned = IntStream.range(0, repeating.size())
                .filter(n -> n % 10 != 0)
                .mapToObj(repeating::get)
                .toList();
        assertThat(checkedEdits(repeating, thinned)).isBetween(1000L, 1050L);
    }

    private static long checkedEdits(List<String> old, List<String> current) throws PatchFailedException {
        String diff = UnifiedDiff.of("page", old, current);
        assertThat(UnifiedDiffUtils.parseUnifiedDiff(diff.lines().toList()).applyTo(old))
                .isEqualTo(current);
        assertThat(diff).as("removals come first").doesNotContainPattern("\n\\+\\d+\n-");
        return edits(diff);
    }

    private static long edits(String diff) {
        return diff.lines()
                .skip(2)
                .filter(line -> line.startsWith("+") || line.startsWith("-"))
                .count();
    }

    private List<String> randomLines(int count, int distinct) {
        return random.ints(count, 0, distinct).mapToObj(String::valueOf).toList();
    }

    private static List<String> letters(String text) {
        return text.chars().mapToObj(Character::toString).toList();
    }
}
