package dev.bloomcrawl.feature.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.fetch.BodySpace;
import dev.bloomcrawl.pipeline.RenderedPage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.Cookie;
import org.apache.commons.io.IOUtils;

/**
 * Loads one page in a tab, lets it settle, and reads it. The page runs on virtual time, which stands still while a request
 * is open and skips ahead otherwise. So its timers cost no real waiting.
 */
final class PageLoad {
    private static final String READER = readerScript();

    /** The virtual time that a page gets at first, and then for each further round in which it still made requests. */
    private static final int FIRST_ROUND_MILLIS = 5000;

    private static final int LATER_ROUND_MILLIS = 2000;

    /** A page that polls its server never falls quiet. */
    private static final int MOST_BUSY_ROUNDS = 4;

    /** Workers, storage and observers run in real time. A page that is still empty gets so many pauses for them. */
    private static final int MOST_PAUSES = 8;

    private static final int PAUSE_MILLIS = 60;
    private static final int POLL_MILLIS = 10;
    private static final int CHUNK_CHARACTERS = 512 << 10;
    private static final int TALLEST_SCREENSHOT = 8000;

    private final Tab tab;
    private final Settings.Render settings;
    private final PageToRender page;
    private final Interceptor interceptor;
    private long nanosLeft;
    private long lastTick = System.nanoTime();
    private long world;

    /** After a login, a script that gives another tab the storage that this one then has. */
    String storageScript = "";

    PageLoad(Tab tab, Settings.Render settings, PageToRender page, long nanosLeft) {
        this.tab = tab;
        this.settings = settings;
        this.page = page;
        this.nanosLeft = nanosLeft;
        this.interceptor = new Interceptor(tab, page);
    }

    /** Returns what is left of {@code render.timeout}. */
    long nanosLeft() {
        return nanosLeft;
    }

    RenderedPage run(BodySpace bodies, int maxBytes) throws RenderException, InterruptedException {
        try {
            navigate();
            Message state = settle(FIRST_ROUND_MILLIS);
            boolean isLogin = !page.form().isEmpty();
            boolean filled = isLogin && fillForm();
            if (settings.waitFor() != null && !isLogin) {
                state = awaitSelector(state);
            }
            boolean cut = settings.scroll() && !isLogin && !scrollToEnd(state);
            byte[] screenshot = settings.screenshots() && !isLogin ? screenshot() : null;
            Message summary = evaluate("reader.snapshot()").object("value");
            Body html = read(summary.number("length"), bodies, maxBytes);
            return new RenderedPage(
                    html,
                    summary.text("url"),
                    List.copyOf(interceptor.navigations),
                    Set.copyOf(summary.list("headings", String.class)),
                    summary.flag("empty"),
                    cut,
                    filled,
                    screenshot);
        } finally {
            tab.intercept(null);
            interceptor.close();
        }
    }

    private void navigate() throws RenderException, InterruptedException {
        if (page.url().withoutRoute().equals(tab.lastUrl)) {
            // Going from one route to another would not load the page anew.
            await(tab.ask("Page.navigate", "url", "about:blank"));
        }
        tab.lastUrl = page.url().withoutRoute();
        for (Cookie cookie : page.cookies()) {
            tab.tell(
                    "Network.setCookie",
                    "name",
                    cookie.name(),
                    "value",
                    cookie.value(),
                    "path",
                    cookie.path(),
                    "secure",
                    cookie.secure(),
                    "domain",
                    (cookie.hostOnly() ? "" : ".") + cookie.domain());
        }
        tab.intercept(interceptor);
        tab.tell("Emulation.setVirtualTimePolicy", "policy", "pause");
        Message loaded = await(tab.ask("Page.navigate", "url", page.url().toString()));
        if (loaded.has("errorText")) {
            throw new RenderException("the browser would not show it: " + loaded.text("errorText"), false);
        }
    }

    /** Runs the page until a round passes without a request, and returns its state. */
    private Message settle(int firstRoundMillis) throws RenderException, InterruptedException {
        runFor(firstRoundMillis);
        int pauses = 0;
        for (int busyRounds = 0; ; ) {
            int requestsBefore = interceptor.requestsStarted();
            runFor(LATER_ROUND_MILLIS);
            if (interceptor.requestsStarted() > requestsBefore && ++busyRounds < MOST_BUSY_ROUNDS) {
                continue;
            }
            Message state = state();
            if (!state.flag("empty") || pauses++ == MOST_PAUSES || busyRounds >= MOST_BUSY_ROUNDS) {
                return state;
            }
            pause();
        }
    }

    /** Returns false if the page has no such fields. */
    private boolean fillForm() throws RenderException, InterruptedException {
        page.network().fillingForm();
        if (!evaluate("reader.fill('" + base64(Json.text(page.form())) + "')").flag("value")) {
            return false;
        }
        // A framework may enable its button only after it has seen the input.
        runFor(LATER_ROUND_MILLIS);
        evaluate("reader.submit()");
        settle(FIRST_ROUND_MILLIS);
        storageScript = evaluate("reader.storageScript()").text("value");
        handOverCookies();
        return true;
    }

    /** An app may keep its session in a cookie that it sets itself. */
    private void handOverCookies() throws RenderException, InterruptedException {
        List<String> urls = List.of(page.url().toString());
        for (Message cookie : await(tab.ask("Network.getCookies", "urls", urls)).list("cookies", Message.class)) {
            String name = cookie.text("name");
            String value = cookie.text("value");
            String domain = cookie.text("domain");
            boolean wasGiven = page.cookies().stream()
                    .anyMatch(
                            given -> given.name().equals(name) && given.value().equals(value));
            if (!wasGiven && !cookie.flag("httpOnly")) {
                page.network()
                        .cookieSetByScript(
                                name + "=" + value + "; Path=" + cookie.text("path")
                                        + (domain.startsWith(".") ? "; Domain=" + domain : "")
                                        + (cookie.flag("secure") ? "; Secure" : ""),
                                page.url());
            }
        }
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    /** The page gets the timeout's length in virtual time too, as it would in a browser that really waited. */
    private Message awaitSelector(Message first) throws RenderException, InterruptedException {
        Message state = first;
        for (long waited = 0; !state.flag("matched"); waited += LATER_ROUND_MILLIS) {
            if (waited > settings.timeout().toMillis()) {
                throw new RenderException("nothing matched render.wait_for within render.timeout", false);
            }
            pause();
            runFor(LATER_ROUND_MILLIS);
            state = state();
        }
        return state;
    }

    /** Returns false if the page was still growing when only enough time was left to read it. */
    private boolean scrollToEnd(Message first) throws RenderException, InterruptedException {
        long size = first.number("size");
        for (int stillRounds = 0; stillRounds < 3; ) {
            if (nanosLeft < settings.timeout().toNanos() / 4) {
                return false;
            }
            boolean atEnd = evaluate("reader.scroll()").flag("value");
            pause();
            runFor(LATER_ROUND_MILLIS);
            long grown = state().number("size");
            stillRounds = grown == size && atEnd ? stillRounds + 1 : 0;
            size = grown;
        }
        return true;
    }

    private byte[] screenshot() throws RenderException, InterruptedException {
        Message size = await(tab.ask("Page.getLayoutMetrics")).object("cssContentSize");
        Message clip = Message.of(
                "x",
                0,
                "y",
                0,
                "width",
                Math.min(TALLEST_SCREENSHOT, size.number("width")),
                "height",
                Math.max(1, Math.min(TALLEST_SCREENSHOT, size.number("height"))),
                "scale",
                1);
        CompletableFuture<Message> picture =
                tab.ask("Page.captureScreenshot", "format", "png", "captureBeyondViewport", true, "clip", clip);
        // No frame is drawn while time stands still.
        while (!picture.isDone()) {
            runFor(100);
            pause();
        }
        return Base64.getDecoder().decode(await(picture).text("data"));
    }

    private void runFor(int virtualMillis) throws RenderException, InterruptedException {
        tab.timeIsUp.drainPermits();
        await(tab.ask(
                "Emulation.setVirtualTimePolicy",
                "policy",
                "pauseIfNetworkFetchesPending",
                "budget",
                virtualMillis,
                "maxVirtualTimeTaskStarvationCount",
                1000));
        while (!tab.timeIsUp.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
            tick();
        }
        // Virtual time does not wait for a worker's requests.
        for (tick(); interceptor.hasOpenRequests(); tick()) {
            Thread.sleep(POLL_MILLIS);
        }
    }

    private Message state() throws RenderException, InterruptedException {
        String selector = base64(Objects.requireNonNullElse(settings.waitFor(), "*"));
        return evaluate("reader.state('" + selector + "')").object("value");
    }

    /** Runs in a world of its own, where the page's scripts cannot have replaced anything. */
    private Message evaluate(String expression) throws RenderException, InterruptedException {
        String script = expression;
        if (world == 0) {
            world = await(tab.ask("Page.createIsolatedWorld", "frameId", tab.mainFrame))
                    .number("executionContextId");
            script = READER + expression;
        }
        Message reply =
                await(tab.ask("Runtime.evaluate", "expression", script, "contextId", world, "returnByValue", true));
        if (reply.has("exceptionDetails")) {
            throw new RenderException(
                    "the page could not be read: "
                            + reply.object("result")
                                    .text("description")
                                    .lines()
                                    .findFirst()
                                    .orElse(""),
                    false);
        }
        return reply.object("result");
    }

    /** Reads the snapshot in pieces, so that no message is large. */
    private Body read(long length, BodySpace bodies, int maxBytes) throws RenderException, InterruptedException {
        try {
            Path file = Files.createTempFile(bodies.scratch(), "rendered", null);
            try (FileChannel spool = FileChannel.open(
                    file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
                OutputStream out = Channels.newOutputStream(spool);
                for (long at = 0; at < length && spool.size() <= maxBytes; at += CHUNK_CHARACTERS) {
                    out.write(evaluate("reader.piece(" + at + "," + (at + CHUNK_CHARACTERS) + ")")
                            .text("value")
                            .getBytes(UTF_8));
                }
                return bodies.hold(Channels.newInputStream(spool.position(0)), maxBytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void pause() throws RenderException, InterruptedException {
        Thread.sleep(PAUSE_MILLIS);
        tick();
    }

    private Message await(CompletableFuture<Message> reply) throws RenderException, InterruptedException {
        while (true) {
            try {
                return reply.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                tick();
            } catch (ExecutionException e) {
                tick();
                throw (RenderException) Objects.requireNonNull(e.getCause());
            }
        }
    }

    /** Counts the time that has passed against the timeout, and throws if the page cannot go on. */
    private void tick() throws RenderException {
        long now = System.nanoTime();
        nanosLeft -= interceptor.waitsOnlyForPoliteness() ? 0 : now - lastTick;
        lastTick = now;
        if (tab.failure.isDone()) {
            Throwable cause = tab.failure.join();
            if (cause instanceof RenderException known) {
                throw known;
            }
            throw cause instanceof RuntimeException own
                    ? own
                    : new UncheckedIOException(new IOException(cause.getMessage(), cause));
        }
        if (nanosLeft <= 0) {
            throw new RenderException("the page did not settle within render.timeout", false);
        }
    }

    private static String readerScript() {
        try {
            return IOUtils.toString(Objects.requireNonNull(PageLoad.class.getResource("reader.js")), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
