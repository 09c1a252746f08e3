package dev.bloomcrawl.feature.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.fetch.BodySpace;
import dev.bloomcrawl.pipeline.RenderedPage;
import dev.bloomcrawl.pipeline.parse.MoreLabels;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** Calls our scripts in a page. They run in a world of their own, where the page's scripts cannot have replaced anything. */
final class PageReader {
    private static final int CHUNK_CHARACTERS = 512 << 10;

    /** Each is a file beside this class, which defines one object of its own name. */
    enum Script {
        READER,
        EXPLORER,
        LOGIN;

        private final String object = name().toLowerCase(Locale.ROOT);
        private final String source = sourceOf(object + ".js")
                .replace("$MORE_LABELS", Json.text(MoreLabels.REGEX))
                .replace("$REVEALED_MARK", Json.text(RenderedPage.REVEALED_MARK))
                .replace("$HIDDEN_MARK", Json.text(RenderedPage.HIDDEN_MARK));
    }

    private final Tab tab;
    private final Timekeeper time;
    private final Set<Script> loaded = EnumSet.noneOf(Script.class);
    private long world;

    PageReader(Tab tab, Timekeeper time) {
        this.tab = tab;
        this.time = time;
    }

    static String sourceOf(String file) {
        return Uncheck.get(() -> IOUtils.toString(Objects.requireNonNull(PageReader.class.getResource(file)), UTF_8));
    }

    /** Returns the object that the function returns. The arguments are anything that JSON can hold. */
    Message call(Script script, String function, Object... arguments) throws RenderException, InterruptedException {
        if (world == 0) {
            world = time.await(tab.ask("Page.createIsolatedWorld", "frameId", tab.mainFrame))
                    .number("executionContextId");
        }
        StringBuilder code = new StringBuilder();
        List<Script> needed = EnumSet.of(Script.READER, script).stream()
                .filter(each -> !loaded.contains(each))
                .toList();
        needed.forEach(each -> code.append(each.source));
        // In base64, no argument can end its quotes.
        String packed =
                Base64.getEncoder().encodeToString(Json.text(List.of(arguments)).getBytes(UTF_8));
        code.append(script.object + "." + function + "(...reader.unpack('" + packed + "'))");
        Message reply = time.await(
                tab.ask("Runtime.evaluate", "expression", code.toString(), "contextId", world, "returnByValue", true));
        if (reply.has("exceptionDetails")) {
            throw new RenderException("the page could not be read: "
                    + reply.object("result")
                            .text("description")
                            .lines()
                            .findFirst()
                            .orElse(""));
        }
        loaded.addAll(needed);
        return reply.object("result").object("value");
    }

    /** Returns what {@code prelude.js} has noted in the page's own world. A page can forge it, so it is only text. */
    Message notes() throws RenderException, InterruptedException {
        return time.await(tab.ask(
                        "Runtime.evaluate", "expression", "self[Symbol.for('bloomcrawl')]", "returnByValue", true))
                .object("result")
                .object("value");
    }

    /** Reads the latest snapshot in pieces, so that no message is large. */
    Body snapshotHtml(long length, BodySpace bodies, int maxBytes) throws RenderException, InterruptedException {
        try {
            Path file = Files.createTempFile(bodies.scratch(), "rendered", null);
            try (FileChannel spool = FileChannel.open(
                    file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
                OutputStream out = Channels.newOutputStream(spool);
                for (long at = 0; at < length && spool.size() <= maxBytes; at += CHUNK_CHARACTERS) {
                    out.write(call(Script.READER, "piece", at, at + CHUNK_CHARACTERS)
                            .text("text")
                            .getBytes(UTF_8));
                }
                return bodies.hold(Channels.newInputStream(spool.position(0)), maxBytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
