package dev.bloomcrawl.cli;

import dev.bloomcrawl.model.ConfigException;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** A command, which returns its exit status. */
abstract class Subcommand implements Callable<Integer> {
    final Terminal terminal;

    Subcommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Reads a flag's value, and names the flag in any error. */
    static <T> T parse(String flag, String value, Function<String, T> type) {
        try {
            return type.apply(value.strip());
        } catch (IllegalArgumentException e) {
            throw new ConfigException(flag + " \"" + value + "\": " + e.getMessage());
        }
    }
}
