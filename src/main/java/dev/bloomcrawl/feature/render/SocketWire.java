package dev.bloomcrawl.feature.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The DevTools protocol over a WebSocket on loopback, for systems that cannot give the browser its pipes. */
final class SocketWire implements DevTools.Wire, WebSocket.Listener {
    private final DevTools devTools;
    private final WebSocket socket;
    private StringBuilder message = new StringBuilder();

    /** Waits until the browser has written its port into its profile, and connects. */
    SocketWire(Process browser, Path profile, DevTools devTools) throws IOException, InterruptedException {
        this.devTools = devTools;
        Path announcement = profile.resolve("DevToolsActivePort");
        List<String> lines = List.of();
        for (long deadline = System.nanoTime() + Browser.START_TIME.toNanos(); lines.size() < 2; Thread.sleep(20)) {
            if (!browser.isAlive() || System.nanoTime() > deadline) {
                throw new IOException("it opened no port");
            }
            lines = Files.exists(announcement) ? Files.readAllLines(announcement) : lines;
        }
        try {
            socket = HttpClient.newBuilder()
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .build()
                    .newWebSocketBuilder()
                    .buildAsync(URI.create("ws://127.0.0.1:" + lines.get(0) + lines.get(1)), this)
                    .get();
        } catch (ExecutionException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void send(Message command) throws IOException {
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        command.writeTo(json);
        try {
            socket.sendText(json.toString(UTF_8), true).join();
        } catch (CompletionException e) {
            throw new IOException(e);
        }
    }

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
        if (message.length() <= DevTools.LARGEST_MESSAGE) {
            message.append(part);
        }
        if (last) {
            if (message.length() <= DevTools.LARGEST_MESSAGE) {
                devTools.received(Message.parse(message.toString().getBytes(UTF_8)));
            } else {
                devTools.dropped(message);
            }
            message = new StringBuilder();
        }
        from.request(1);
        return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket from, int status, String reason) {
        devTools.disconnected();
        return null;
    }

    @Override
    public void onError(WebSocket from, Throwable error) {
        devTools.disconnected();
    }
}
