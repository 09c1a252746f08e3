package dev.bloomcrawl.cli;

import java.nio.file.Path;

/**
 * Runs the usual commands once on the demo's site, so that the launcher can archive the classes that they load. It is no command
 * of its own.
 */
public final class Rehearsal {
    private Rehearsal() {}

    /** Takes a folder to work in. */
    public static void main(String[] args) {
        Terminal terminal = Terminal.standardError();
        Logging.toTerminal(terminal);
        Path crawl = Path.of(args[0]);
        Main.run(terminal, "demo", "--delay", "0s", "--markdown", "--set", "output.files=true", "-o", crawl.toString());

        Main.run(terminal, "search", crawl.toString(), "bloom filter page");
        Main.run(terminal, "check", crawl.resolve("files").toString());
        System.exit(0);
    }
}
