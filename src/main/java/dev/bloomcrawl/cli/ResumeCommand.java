package dev.bloomcrawl.cli;

import dev.bloomcrawl.engine.OpenCrawl;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "resume",
        description = {
            "Carry on with a crawl, however it stopped.",
            "It uses the saved settings; flags change them from now on. A raised limit continues a crawl, and parked"
                    + " hosts get another try."
        })
final class ResumeCommand extends OnCrawl {

    @Mixin
    SettingFlags flags = new SettingFlags();

    ResumeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        return ForegroundRun.run(() -> OpenCrawl.resume(directory(), flags::applyTo), terminal);
    }
}
