package dev.bloomcrawl.cli;

import java.util.Iterator;
import java.util.List;

/** The words that the shell offers for one argument. picocli wants a class for each such list. */
abstract class Choices implements Iterable<String> {
    private final List<String> words;

    /** Takes them with a bar between each two. */
    Choices(String words) {
        this.words = List.of(words.split("\\|", -1));
    }

    @Override
    public Iterator<String> iterator() {
        return words.iterator();
    }
}
