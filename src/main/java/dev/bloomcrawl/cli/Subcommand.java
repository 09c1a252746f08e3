package dev.bloomcrawl.cli;

import java.util.concurrent.Callable;

/** A command, which returns its exit status. */
abstract class Subcommand implements Callable<Integer> {
    final Terminal terminal;

    Subcommand(Terminal terminal) {
        this.terminal = terminal;
    }
}
