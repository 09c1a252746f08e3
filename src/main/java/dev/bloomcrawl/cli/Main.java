package dev.bloomcrawl.cli;

import static java.util.Objects.requireNonNull;

import dev.bloomcrawl.base.config.Version;
import dev.bloomcrawl.base.system.ScratchFolder;
import dev.bloomcrawl.core.store.StoreException;
import dev.bloomcrawl.fetch.Network;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.security.Security;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The {@code bloomcrawl} command. */
@Command(
        name = "bloomcrawl",
        description = "A web crawler that never loses a page.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        versionProvider = Main.Versions.class,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:finished, or reached a limit",
            "1:failed: no seed gave a page, the disk is full, a login failed, check, --fail-on-broken or --fail-on-change found something, or search found nothing",
            "2:bad usage or configuration, or a directory that is taken or in use",
            "130, 143:stopped by Ctrl-C or SIGTERM; resume carries a crawl on",
            "141:standard output was a pipe whose reader left"
        })
public final class Main {
    static final int FAILED = 1;
    static final int BAD_USAGE = 2;

    /** What a shell reports for a program that SIGPIPE ended. */
    private static final int CLOSED_PIPE = 141;

    /** The commands for one kind of work, as {@code --help} lists them. */
    private record Job(String heading, List<Class<?>> commands) {}

    private static final List<Job> JOBS = List.of(
            new Job(
                    "Crawl a site",
                    List.of(
                            DemoCommand.class,
                            CrawlCommand.class,
                            ResumeCommand.class,
                            StatusCommand.class,
                            WhyCommand.class)),
            new Job("Check it", List.of(CheckCommand.class, ReportCommand.class)),
            new Job(
                    "Turn it into data or an archive",
                    List.of(GetCommand.class, ExportCommand.class, LearnCommand.class)),
            new Job("Watch it", List.of(RecrawlCommand.class, ChangesCommand.class)),
            new Job("Search it", List.of(SearchCommand.class, McpCommand.class)),
            new Job("At a large scale", List.of(ClusterCommand.class, FilterCommand.class, ListCommand.class)));

    private static final List<Class<?>> COMMANDS = Stream.concat(
                    JOBS.stream().flatMap(job -> job.commands().stream()), Stream.of(CommandLine.HelpCommand.class))
            .toList();

    private Main() {}

    public static void main(String[] args) {
        // A retry must ask the resolver again, and not get the JVM's memory of the last failure.
        Security.setProperty(Network.NEGATIVE_CACHE_PROPERTY, "0");

        Runtime.getRuntime().addShutdownHook(new Thread(ScratchFolder::deleteAll));
        Terminal terminal = Terminal.standardError();
        Logging.toTerminal(terminal);
        if (args.length > 1
                && Set.of("crawl", "resume", "recrawl", "check", "get").contains(args[0])) {
            Preloading.start();
        }
        System.exit(run(terminal, args));
    }

    static int run(Terminal terminal, String... args) {
        CommandLine commands = commands(terminal, args.length == 0 ? "" : args[0]);
        if (args.length == 0) {
            commands.usage(new PrintWriter(System.err, true, Charset.defaultCharset()));
            return BAD_USAGE;
        }
        try {
            return commands.execute(args);
        } catch (OutOfMemoryError e) {
            terminal.line("bloomcrawl: out of memory; give it a larger heap, as in JAVA_OPTS=-Xmx"
                    + (Runtime.getRuntime().maxMemory() >> 19) + "m");
            return FAILED;
        }
    }

    /** Reading a command's flags is slow. So if a word names one, the others are left out. */
    static CommandLine commands(Terminal terminal, String word) {
        CommandLine top = new CommandLine(new Main(), new CommandLine.IFactory() {
            @Override
            public <T> T create(Class<T> type) throws Exception {
                return Subcommand.class.isAssignableFrom(type)
                        ? type.getDeclaredConstructor(Terminal.class).newInstance(terminal)
                        : CommandLine.defaultFactory().create(type);
            }
        });
        List<Class<?>> named = COMMANDS.stream()
                .filter(type -> type.getSimpleName().equals(capitalized(word) + "Command")
                        && type != CommandLine.HelpCommand.class)
                .toList();
        (named.isEmpty() ? COMMANDS : named).forEach(top::addSubcommand);
        // A query may start with a dash.
        Optional.ofNullable(top.getSubcommands().get("search"))
                .ifPresent(search -> search.setUnmatchedOptionsArePositionalParams(true));
        top.getHelpSectionMap().remove(UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING);
        top.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, Main::commandsByJob);
        return top.setExpandAtFiles(false)
                .setParameterExceptionHandler((error, words) -> badUsage(terminal, error))
                .setExecutionExceptionHandler((error, command, parsed) -> failed(terminal, error));
    }

    private static String commandsByJob(CommandLine.Help help) {
        StringBuilder text = new StringBuilder();
        for (Job job : JOBS) {
            text.append("%n%s:%n".formatted(job.heading()));
            for (Class<?> type : job.commands()) {
                Command command = type.getAnnotation(Command.class);
                text.append("  %-9s%s%n".formatted(command.name(), command.description()[0]));
            }
        }
        return text + "%nFor a command's flags: bloomcrawl COMMAND --help%n".formatted();
    }

    private static String capitalized(String word) {
        return word.isEmpty() ? word : Character.toUpperCase(word.charAt(0)) + word.substring(1);
    }

    private static int badUsage(Terminal terminal, ParameterException error) {
        terminal.line("bloomcrawl: "
                + (error instanceof CommandLine.UnmatchedArgumentException unmatched
                        ? UsageAdvice.of(unmatched)
                        : // The next flag may have a secret joined to it.
                        String.valueOf(error.getMessage()).replaceFirst("(?s) but found '.*", "")));
        terminal.line("See " + error.getCommandLine().getCommandSpec().qualifiedName() + " --help");
        return BAD_USAGE;
    }

    private static int failed(Terminal terminal, Exception thrown) {
        Throwable error =
                thrown instanceof UncheckedIOException unchecked ? requireNonNull(unchecked.getCause()) : thrown;
        if (error instanceof StandardOutput.ClosedPipe) {
            return CLOSED_PIPE;
        }
        boolean expected = error instanceof ConfigException
                || error instanceof CrawlException
                || error instanceof IOException
                || error instanceof StoreException;
        terminal.line("bloomcrawl: "
                + (error instanceof AccessDeniedException
                        ? "permission denied on "
                        : error instanceof NoSuchFileException ? "no such file: " : "")
                + (expected ? error.getMessage() : error.toString()));
        return error instanceof ConfigException ? BAD_USAGE : FAILED;
    }

    static final class Versions implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"bloomcrawl " + Version.NUMBER};
        }
    }
}
