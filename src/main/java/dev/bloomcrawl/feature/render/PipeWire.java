package dev.bloomcrawl.feature.render;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import tools.jackson.core.JacksonException;

/** The DevTools protocol over the browser's pipes. Each message is JSON, and is ended by a zero byte. */
final class PipeWire implements DevTools.Wire {
    private final OutputStream out;

    PipeWire(Process browser, DevTools devTools) {
        out = browser.getOutputStream();
        Thread reader = new Thread(() -> read(browser.getInputStream(), devTools), "bloomcrawl-browser");
        reader.setDaemon(true);
        reader.start();
    }

    @Override
    public void send(Message message) throws IOException {
        message.writeTo(out);
        out.write(0);
        out.flush();
    }

    private static void read(InputStream pipe, DevTools devTools) {
        byte[] chunk = new byte[64 << 10];
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        try (pipe) {
            for (int count; (count = pipe.read(chunk)) >= 0; ) {
                for (int start = 0, end = 0; start < count; start = ++end) {
                    while (end < count && chunk[end] != 0) {
                        end++;
                    }
                    if (message.size() <= DevTools.LARGEST_MESSAGE) {
                        message.write(chunk, start, end - start);
                    }
                    if (end < count) {
                        if (message.size() <= DevTools.LARGEST_MESSAGE) {
                            devTools.received(Message.parse(message.toByteArray()));
                        } else {
                            devTools.dropped(new String(message.toByteArray(), 0, 32, US_ASCII));
                        }
                        message = new ByteArrayOutputStream();
                    }
                }
            }
        } catch (IOException | JacksonException broken) {
            // The browser has died. Those who wait for it are told below.
        } finally {
            devTools.disconnected();
        }
    }
}
