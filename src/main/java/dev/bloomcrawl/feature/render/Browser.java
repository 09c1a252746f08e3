package dev.bloomcrawl.feature.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.system.Processes;
import dev.bloomcrawl.base.system.TempFolders;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One headless browser process, with a profile of its own and no way to reach any network. */
final class Browser implements AutoCloseable {
    static final Duration START_TIME = Duration.ofSeconds(60);

    private static final Logger LOG = LoggerFactory.getLogger(Browser.class);

    /**
     * Java cannot pass descriptors 3 and 4, so a shell does. The browser exits when its pipe closes, however the JVM ends.
     * The shell outlives it, to remove the profile. The data limit, 3 GB a process, stops a page that eats memory.
     */
    private static final String SHELL_SCRIPT =
            "trap : INT TERM HUP; ulimit -d 3000000; \"$@\" 3<&0 4>&1 </dev/null >&2; exec >&-; sleep 1; rm -rf \"$0\"";

    private static final Path SHELL = Path.of("/bin/sh");

    /** Any request that is not intercepted finds no address, and a proxy that does not exist. */
    private static final List<String> NO_NETWORK = List.of(
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--proxy-server=http://nowhere.invalid:1",
            "--proxy-bypass-list=<-loopback>",
            "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
            "--webrtc-ip-handling-policy=disable_non_proxied_udp",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-pings");

    /** Without site isolation a page's frames share its process, so its one session sees their requests and holds their timers. */
    private static final List<String> FLAGS = List.of(
            "--headless",
            "--disable-site-isolation-trials",
            "--disable-features=IsolateSandboxedIframes,BackForwardCache,RenderDocument,MediaRouter,WebRtcHideLocalIpsWithMdns,Translate,OptimizationHints,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,LocalNetworkAccessChecks",
            "--js-flags=--max-old-space-size=512",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-extensions",
            "--disable-breakpad",
            "--no-first-run",
            "--mute-audio",
            "--hide-scrollbars",
            "--block-new-web-contents",
            "--password-store=basic",
            "--use-mock-keychain",
            "--window-size=1280,800");

    /** The other variables may hold the crawl's secrets. */
    private static final Pattern HARMLESS_VARIABLE = Pattern.compile(
            "(?i)PATH|HOME|USER|LANG|LC_\\w+|TZ|XDG_\\w+|FONTCONFIG_\\w+|LD_LIBRARY_PATH|CHROME_DEVEL_SANDBOX|System(Root|Drive)|TE?MP|(LOCAL)?APPDATA|USERPROFILE");

    private static final AtomicBoolean WARNED_OF_SANDBOX = new AtomicBoolean();

    final DevTools devTools = new DevTools();

    final Path profile;
    private final Process process;
    private final boolean piped;

    Browser(Path program, String userAgent) throws IOException, InterruptedException {
        this(program, userAgent, Files.isExecutable(SHELL));
    }

    Browser(Path program, String userAgent, boolean piped) throws IOException, InterruptedException {
        this.piped = piped;
        Path parent = TempFolders.candidates(null).stream()
                .findFirst()
                .orElseThrow(() -> new IOException("no temporary folder can be written; set TMPDIR"));
        profile = Files.createTempDirectory(parent, "bloomcrawl-browser").toAbsolutePath();
        ProcessBuilder builder = new ProcessBuilder(command(program, userAgent));
        builder.environment()
                .keySet()
                .removeIf(name -> !HARMLESS_VARIABLE.matcher(name).matches());
        // The browser puts a socket there, whose path may have only about 100 characters. So it is a relative one.
        builder.directory(profile.toFile()).environment().put("TMPDIR", ".");
        process = builder.start();
        CompletableFuture<String> lastWords = CompletableFuture.supplyAsync(this::readErrors, task -> {
            Thread thread = new Thread(task, "bloomcrawl-browser-log");
            thread.setDaemon(true);
            thread.start();
        });
        try {
            devTools.connect(piped ? new PipeWire(process, devTools) : new SocketWire(process, profile, devTools));
            devTools.call("", "Browser.getVersion", Message.of()).get(START_TIME.toSeconds(), TimeUnit.SECONDS);
        } catch (IOException | ExecutionException | TimeoutException e) {
            String words = lastWords
                    .completeOnTimeout("it did not answer", 2, TimeUnit.SECONDS)
                    .join();
            close();
            throw new IOException(words, e);
        }
    }

    @Override
    public void close() {
        devTools.disconnected();
        // The profile is thrown away, so there is nothing for the browser to save.
        List<ProcessHandle> all = Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        Processes.end(process, Duration.ZERO);
        FileUtils.deleteQuietly(profile.toFile());
    }

    private List<String> command(Path program, String userAgent) throws IOException {
        List<String> command =
                new ArrayList<>(piped ? List.of(SHELL.toString(), "-c", SHELL_SCRIPT, profile.toString()) : List.of());
        command.addAll(List.of(
                program.toString(),
                piped ? "--remote-debugging-pipe" : "--remote-debugging-port=0",
                "--user-data-dir=" + profile,
                "--user-agent=" + userAgent));
        command.addAll(NO_NETWORK);
        command.addAll(FLAGS);
        if (Files.getOwner(profile).getName().equals("root")) {
            command.add("--no-sandbox");
            if (!WARNED_OF_SANDBOX.getAndSet(true)) {
                LOG.warn(
                        "the browser runs without its sandbox, which cannot start as root; crawl untrusted sites as another user");
            }
        }
        return command;
    }

    /** Reads the browser's standard error to its end, or the browser would block on it. Returns the most telling line. */
    private String readErrors() {
        String telling = "it ended without a word";
        try (InputStream errors = process.getErrorStream()) {
            List<String> lines = new String(errors.readNBytes(8192), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .toList();
            telling = lines.stream()
                    .filter(line -> line.contains("sandbox") || line.contains("FATAL"))
                    .findFirst()
                    .orElse(lines.isEmpty() ? telling : lines.get(0));
            errors.transferTo(OutputStream.nullOutputStream());
        } catch (IOException closed) {
            // What was read so far is all that there is.
        }
        return telling;
    }
}
