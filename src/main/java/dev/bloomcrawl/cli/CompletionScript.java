package dev.bloomcrawl.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;

/** Writes the completion script for bash and zsh to a file. The build runs this. */
public final class CompletionScript {
    private CompletionScript() {}

    public static void main(String[] args) throws IOException {
        Files.writeString(
                Path.of(args[0]), AutoComplete.bash("bloomcrawl", Main.commands(Terminal.standardError(), "")));
    }
}
