package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.job.engine.Hooks;
import dev.bloomcrawl.job.engine.OpenCrawl;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "resume",
        description = {
            "Carry on with a crawl, however it stopped.",
            "It uses the saved settings; a file and flags change them from now on. A raised limit continues a crawl, and parked"
                    + " hosts get another try."
        })
final class ResumeCommand extends OnCrawl {

    @Parameters(index = "1..*", paramLabel = "URL", description = "More seeds.")
    List<String> urls = new ArrayList<>();

    @Option(
            names = "--without-callbacks",
            description = "Go on with a Java program's crawl, although its callbacks will not be called.")
    boolean withoutCallbacks;

    @Mixin
    ConfigFlag file = new ConfigFlag();

    @Mixin
    SettingFlags flags = new SettingFlags();

    ResumeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        return ForegroundRun.run(
                () -> OpenCrawl.resume(
                        directory(), this::applyTo, withoutCallbacks ? Hooks.WITHOUT_CALLBACKS : Hooks.NONE),
                terminal);
    }

    private Configuration applyTo(Configuration saved) {
        FileArguments.refuseAsSeeds(urls);
        file.applyTo(saved);
        return flags.applyTo(urls.isEmpty() ? saved : saved.seeds(urls, null));
    }
}
