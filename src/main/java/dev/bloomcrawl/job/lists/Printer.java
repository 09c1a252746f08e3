package dev.bloomcrawl.job.lists;

import java.io.Flushable;
import java.io.IOException;

/** Where lines of an answer go. */
public interface Printer extends Flushable {
    /** Prints a line, which is given without its end. */
    void print(byte[] line) throws IOException;
}
