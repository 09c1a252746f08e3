package dev.bloomcrawl.cli;

import java.nio.file.Path;

/** Quotes commands so that a user can paste them into a shell. */
final class Shell {
    private Shell() {}

    /** Returns a command on a directory, ready to paste into a shell. */
    static String command(String name, Path directory) {
        String path = directory.toString();
        return program() + " " + name + " " + quoted(path.startsWith("-") ? "./" + path : path);
    }

    /** Returns this program as the user started it. */
    static String program() {
        return quoted(System.getProperty("bloomcrawl.command", "bloomcrawl"));
    }

    static String quoted(String word) {
        return word.matches("[\\w./:@+-][\\w./:@+=-]*") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
