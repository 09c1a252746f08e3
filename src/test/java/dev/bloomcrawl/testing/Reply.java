package dev.bloomcrawl.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;

/** A whole HTTP response. Headers go out as Latin-1, so that any byte can be put in one. */
public final class Reply implements Site.Handler {
    private final int status;
    private final byte[] body;
    private final Map<String, Object> headers = new LinkedHashMap<>();

    private Reply(int status, String type, byte[] body) {
        this.status = status;
        this.body = body;
        headers.put("Content-Type", type);
        headers.put("Content-Length", body.length);
    }

    public static Reply bytes(String type, byte[] body) {
        return new Reply(200, type, body);
    }

    public static Reply html(String body) {
        return bytes("text/html; charset=utf-8", body.getBytes(UTF_8));
    }

    public static Reply html(int status, String body) {
        return new Reply(status, "text/html; charset=utf-8", body.getBytes(UTF_8));
    }

    public static Reply text(String body) {
        return bytes("text/plain", body.getBytes(UTF_8));
    }

    public static Reply links(String... hrefs) {
        return html(Arrays.stream(hrefs)
                .map(href -> "<a href=\"" + href + "\">x</a>")
                .collect(Collectors.joining("", "<title>t</title>", "")));
    }

    public static Reply status(int status) {
        return new Reply(status, "text/html", new byte[0]);
    }

    public static Reply redirect(String location) {
        return status(302).with("Location", location);
    }

    public static byte[] gzip(byte[] plain) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    /** Sets a header; null removes it. */
    public Reply with(String name, Object value) {
        headers.put(name, value);
        return this;
    }

    @Override
    public void handle(Site.Request request, OutputStream out) throws IOException {
        StringBuilder head = new StringBuilder("HTTP/1.1 " + status + " X\r\n");
        headers.forEach((name, value) -> head.append(value == null ? "" : name + ": " + value + "\r\n"));
        out.write(head.append("\r\n").toString().getBytes(ISO_8859_1));
        out.write(body);
        out.flush();
    }

    /** Returns a handler that sends this and hangs up without warning. */
    public Site.Handler thenHangUp() {
        return (request, out) -> {
            handle(request, out);
            out.close();
        };
    }
}
