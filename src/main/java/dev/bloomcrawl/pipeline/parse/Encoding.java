package dev.bloomcrawl.pipeline.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An encoding of the WHATWG Encoding Standard. Its labels are not Java's: "latin1" is windows-1252 here. */
public final class Encoding {
    private static final Map<String, Encoding> BY_LABEL = readTable();

    static final Encoding UTF_8 = known("utf-8");
    static final Encoding UTF_16BE = known("utf-16be");
    static final Encoding UTF_16LE = known("utf-16le");
    static final Encoding WINDOWS_1252 = known("windows-1252");

    private static final Set<String> WITHOUT_ASCII = Set.of("UTF-16BE", "UTF-16LE", "replacement");

    private final String name;
    private final String javaName;
    private volatile @Nullable Charset charset;

    private Encoding(String name, String javaName) {
        this.name = name;
        this.javaName = javaName;
    }

    static @Nullable Encoding forLabel(@Nullable String label) {
        return label == null ? null : BY_LABEL.get(label.trim().toLowerCase(Locale.ROOT));
    }

    public String name() {
        return name;
    }

    public Charset charset() {
        Charset loaded = charset;
        if (loaded == null) {
            loaded = javaName.equals("-") ? new SingleByteCharset(name) : Charset.forName(javaName);
            charset = loaded;
        }
        return loaded;
    }

    /** Returns the charset in which a page of this encoding writes the queries of its links. */
    public Charset queryCharset() {
        return WITHOUT_ASCII.contains(name) ? StandardCharsets.UTF_8 : charset();
    }

    /** Returns whether the bytes of {@code <>"'=&/} and blanks always stand for those characters. */
    boolean writesMarkupAsAscii() {
        return !WITHOUT_ASCII.contains(name) && !name.equals("ISO-2022-JP");
    }

    /** Returns what this encoding means in a meta element, which could only be read because it is ASCII. */
    Encoding asDeclaredInside() {
        return name.startsWith("UTF-16") ? UTF_8 : name.equals("x-user-defined") ? WINDOWS_1252 : this;
    }

    private static Encoding known(String label) {
        return Objects.requireNonNull(BY_LABEL.get(label));
    }

    private static Map<String, Encoding> readTable() {
        Map<String, Encoding> table = new HashMap<>();
        try (InputStream in = Objects.requireNonNull(Encoding.class.getResourceAsStream("encodings.txt"))) {
            for (String line : new String(in.readAllBytes(), StandardCharsets.US_ASCII)
                    .lines()
                    .toList()) {
                if (!line.startsWith("#")) {
                    List<String> words = List.of(line.split(" ", -1));
                    Encoding encoding = new Encoding(words.get(0), words.get(1));
                    words.subList(2, words.size()).forEach(label -> table.put(label, encoding));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return table;
    }
}
