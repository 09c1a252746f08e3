package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Globs;
import dev.bloomcrawl.base.config.Quantities;
import dev.bloomcrawl.model.ConfigException;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.regex.Pattern;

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

    /** Reads a flag's regular expression, with a warning if it looks like a glob. */
    static Pattern pattern(String flag, String regex) {
        Globs.warnOf(flag, regex);
        return parse(flag, regex, Quantities::pattern);
    }
}
