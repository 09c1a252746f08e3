package dev.bloomcrawl.feature.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.testing.Await;
import dev.bloomcrawl.testing.Browsers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A real browser for looking at our own pages. It can reach files and 127.0.0.1, and nothing else. */
public final class Viewer implements AutoCloseable {
    public static final int PHONE = 375;
    public static final int DESKTOP = 1200;

    private final Browser browser;
    private final String session;
    private final List<String> requested = new CopyOnWriteArrayList<>();
    private final List<String> failed = new CopyOnWriteArrayList<>();

    public Viewer(Path folder) throws IOException, InterruptedException {
        Path program = Files.writeString(
                Files.createTempFile(folder, "browser", ".sh"),
                "#!/bin/sh\nexec '" + Browsers.assumeOne()
                        + "' \"$@\" --proxy-bypass-list=127.0.0.1 '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
        browser = new Browser(program, "test", true);
        String target = call("", "Target.createTarget", "url", "about:blank").text("targetId");
        session = call("", "Target.attachToTarget", "targetId", target, "flatten", true)
                .text("sessionId");
        Map<String, String> urls = new HashMap<>();
        browser.devTools.listen(session, new DevTools.Listener() {
            @Override
            public void on(String method, Message params) {
                switch (method) {
                    case "Network.requestWillBeSent" -> {
                        urls.put(
                                params.text("requestId"),
                                params.object("request").text("url"));
                        requested.add(params.object("request").text("url"));
                    }
                    case "Network.loadingFailed" -> failed.add(String.valueOf(urls.get(params.text("requestId"))));

                    default -> {}
                }
            }

            @Override
            public void disconnected() {}
        });
        call(session, "Network.enable");
    }

    public void open(String url, int width) {
        call(
                session,
                "Emulation.setDeviceMetricsOverride",
                "width",
                width,
                "height",
                800,
                "deviceScaleFactor",
                1,
                "mobile",
                false);
        assertThat(call(session, "Page.navigate", "url", url).text("errorText")).isEmpty();
        Await.until(() ->
                run("location.href !== 'about:blank' && document.readyState").equals("complete"));
    }

    /** Returns a script's value as text. */
    public String run(String script) {
        Message reply = call(
                session,
                "Runtime.evaluate",
                "expression",
                "Promise.resolve(" + script + ").then(String)",
                "awaitPromise",
                true);
        assertThat(reply.has("exceptionDetails")).as("%s", reply).isFalse();
        return reply.object("result").text("value");
    }

    public String text(String selector) {
        return run("document.querySelector(" + Json.text(selector) + ").innerText");
    }

    public void type(String selector, String text) {
        run("Object.assign(document.querySelector(" + Json.text(selector) + "), {value: " + Json.text(text)
                + "}).dispatchEvent(new Event('input'))");
    }

    /** Returns the least width in pixels of a cell with a long text, or zero if the page is wider than the window. */
    public double narrowestCell() {
        return Double.parseDouble(run(
                "document.documentElement.scrollWidth > innerWidth ? 0 : Math.min(...[...document.querySelectorAll('td')]"
                        + ".filter(cell => cell.innerText.length > 20).map(cell => cell.offsetWidth))"));
    }

    public List<String> requested() {
        return List.copyOf(requested);
    }

    public List<String> failed() {
        return List.copyOf(failed);
    }

    /** Returns a PNG of the window. */
    public byte[] screenshot() {
        return Base64.getDecoder()
                .decode(call(session, "Page.captureScreenshot").text("data"));
    }

    @Override
    public void close() {
        browser.close();
    }

    private Message call(String in, String method, Object... params) {
        return browser.devTools
                .call(in, method, Message.of(params))
                .orTimeout(60, TimeUnit.SECONDS)
                .join();
    }
}
