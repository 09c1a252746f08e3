package dev.bloomcrawl.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.url.WebUrl;
import java.net.InetAddress;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** The heads of a request and its response, written as HTTP/1.1 for an archive, and without credentials. */
public final class Exchange {
    /** The header of an archived response in whose body a secret was replaced. */
    public static final String MASKED = "X-Crawler-Masked";

    /** Any other header of a request may be a secret. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(?i)host|user-agent|connection|content-(type|length)|accept(-(encoding|language))?|if-(none-match|modified-since)");

    private static final Pattern SECRET =
            Pattern.compile("(?i)set-cookie2?|(proxy-)?(authorization|authentication-info)");

    private final Response response;
    private final int status;
    private final Request request;
    private final byte @Nullable [] requestBody;
    private final @Nullable InetAddress address;

    Exchange(
            Request request,
            byte @Nullable [] requestBody,
            Response response,
            int status,
            @Nullable InetAddress address) {
        this.requestBody = requestBody;
        this.request = request;
        this.response = response;
        this.status = status;
        this.address = address;
    }

    /** Returns the server's address, or null behind a proxy. */
    public @Nullable InetAddress address() {
        return address;
    }

    /**
     * Returns the request's head and any body. Replay tools match a POST by its body.
     *
     * @param url the URL that it is archived under
     */
    public byte[] request(WebUrl url, SecretMask mask) {
        byte[] body = requestBody == null ? new byte[0] : mask.apply(requestBody);
        StringBuilder head =
                new StringBuilder(request.method() + " " + url.toString().substring(url.pathStart()) + " HTTP/1.1\r\n");
        Headers headers = request.headers();
        for (int i = 0; i < headers.size(); i++) {
            String name = headers.name(i);
            if (HARMLESS.matcher(name).matches()) {
                append(
                        head,
                        name,
                        name.equalsIgnoreCase("Content-Length") ? Integer.toString(body.length) : headers.value(i));
            }
        }
        return new okio.Buffer().writeUtf8(head + "\r\n").write(body).readByteArray();
    }

    /**
     * The stored body has no chunks and may be cut, so a header that says otherwise is renamed.
     *
     * @param masked the stored body has placeholders for secrets, and so is also decoded
     */
    public byte[] responseHead(long bodyLength, boolean masked, SecretMask mask) {
        StringBuilder head = new StringBuilder(response.protocol() == Protocol.HTTP_1_0 ? "HTTP/1.0 " : "HTTP/1.1 ");
        head.append(status).append(' ').append(oneLine(response.message())).append("\r\n");
        Headers headers = response.headers();
        boolean framed = false;
        for (int i = 0; i < headers.size(); i++) {
            String name = headers.name(i);
            boolean length = name.equalsIgnoreCase("Content-Length");
            boolean untrue = name.equalsIgnoreCase("Transfer-Encoding")
                    || (masked && name.equalsIgnoreCase("Content-Encoding"))
                    || (length && (framed || !headers.value(i).equals(Long.toString(bodyLength))));
            framed |= length && !untrue;
            if (name.matches("[!-9;-~]+") && !SECRET.matcher(name).matches()) {
                append(head, untrue ? "X-Crawler-" + name : name, mask.applyToHeader(name, headers.value(i)));
            }
        }
        if (masked) {
            append(head, MASKED, "secrets");
        }
        if (!framed) {
            append(head, "Content-Length", Long.toString(bodyLength));
        }
        return head.append("\r\n").toString().getBytes(UTF_8);
    }

    Response response() {
        return response;
    }

    int status() {
        return status;
    }

    private static void append(StringBuilder head, String name, String value) {
        head.append(name).append(": ").append(oneLine(value)).append("\r\n");
    }

    private static String oneLine(String text) {
        return text.replaceAll("\\p{Cntrl}", " ");
    }
}
