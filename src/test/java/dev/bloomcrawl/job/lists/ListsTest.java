package dev.bloomcrawl.job.lists;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListsTest {
    @TempDir
    Path temp;

    private final List<String> printed = new ArrayList<>();
    private final Printer out = new Printer() {
        @Override
        public void print(byte[] line) {
            printed.add(new String(line, ISO_8859_1));
        }

        @Override
        public void flush() {}
    };

    @ParameterizedTest
    @EnumSource(ListQuery.class)
    void answersEqualThoseOfAHashMap(ListQuery question) throws IOException {
        Random random = new Random(7);
        long[] pool = LongStream.concat(
                        random.longs(30_000, 0, 1L << 32), LongStream.of(0, 63, 64, 1L << 31, (1L << 32) - 1))
                .toArray();
        List<List<String>> lists = Stream.of(20_000, 9000, 30_000)
                .map(length -> IntStream.concat(
                                random.ints(length, 0, pool.length), IntStream.range(30_000, pool.length))
                        .mapToObj(i -> String.valueOf(pool[i]))
                        .toList())
                .toList();
        Map<String, Integer> counts = new LinkedHashMap<>();
        lists.forEach(list -> list.forEach(line -> counts.merge(line, 1, Integer::sum)));
        switch (question) {
            case UNIQUE -> {}
            case ONCE -> counts.values().removeIf(count -> count > 1);
            case COMMON -> lists.forEach(list -> counts.keySet().retainAll(new HashSet<>(list)));
        }
        List<Input> inputs = new ArrayList<>();
        for (List<String> list : lists) {
            inputs.add(input(String.join("\n", list).getBytes(UTF_8)));
        }

        new TextLists(inputs, temp, out, new ListProgress()).answer(question);
        assertThat(printed).hasSizeGreaterThan(1000).isEqualTo(List.copyOf(counts.keySet()));

        printed.clear();
        new IntegerLists(inputs, temp, out, new ListProgress()).answer(question);
        assertThat(printed)
                .isEqualTo(counts.keySet().stream()
                        .sorted(Comparator.comparing(Long::valueOf))
                        .toList());
    }

    @Test
    void urlsAreComparedAsInACrawlAndOtherLinesByteForByte() throws IOException {
        String list = """
                http://a.test/~x
                HTTP://A.test:80/%7ex?utm_source=m#top
                 http://a.test/b/../~x\s
                Word
                word
                word\s
                http://a.test/è
                http://a.test/é
                a.test/~x
                Word
                """;
        new TextLists(List.of(input(list.getBytes(ISO_8859_1))), temp, out, new ListProgress())
                .answer(ListQuery.UNIQUE);
        assertThat(printed)
                .containsExactly(
                        "http://a.test/~x",
                        "Word",
                        "word",
                        "word ",
                        "http://a.test/\u00e8",
                        "http://a.test/\u00e9",
                        "a.test/~x");
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, ''", "UTF-8, \ufeff", "UTF-16LE, \ufeff", "UTF-16BE, \ufeff"})
    void anyLineEndsMarksAndBlankLinesGiveTheSameAnswer(String charset, String mark) throws IOException {
        Input input = input((mark + "a\r\n\r\nb\rc\n \t\nb\r\na\nd").getBytes(Charset.forName(charset)));
        new TextLists(List.of(input), temp, out, new ListProgress()).answer(ListQuery.ONCE);
        assertThat(printed).containsExactly("c", "d");
    }

    @ParameterizedTest
    @ValueSource(strings = {"4294967296", "-1", "1.0", "1 2", "id", "18446744073709551617"})
    void aLineThatIsNoUnsignedIntegerIsRefusedWithItsNumber(String line) throws IOException {
        List<Input> inputs = List.of(input((" 007 \r\n\r\n" + line + "\r\n").getBytes(UTF_8)));
        assertThatThrownBy(() -> new IntegerLists(inputs, temp, out, new ListProgress()).answer(ListQuery.UNIQUE))
                .hasMessageContaining(":3: \"" + line + "\"");
        assertThat(printed).isEmpty();
    }

    @Test
    void aLineMayBeOneMegabyteLongAndNoLonger() throws IOException {
        String longest = "x".repeat(1 << 20);
        new TextLists(List.of(input((longest + "\n" + longest).getBytes(UTF_8))), temp, out, new ListProgress())
                .answer(ListQuery.UNIQUE);
        assertThat(printed).containsExactly(longest);
        assertThatThrownBy(() -> new TextLists(
                        List.of(input(("a\nx" + longest).getBytes(UTF_8))), temp, out, new ListProgress()))
                .hasMessageContaining(":2: the line is over 1 MB");
    }

    private Input input(byte[] bytes) throws IOException {
        return Input.of(Files.write(Files.createTempFile(temp, "list", null), bytes));
    }
}
