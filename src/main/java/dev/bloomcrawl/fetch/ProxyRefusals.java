package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.url.HttpStatus;
import dev.bloomcrawl.fetch.Failure.Outlook;
import dev.bloomcrawl.model.FetchError;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/** Tells what a proxy itself says from what the site says. A message names it by its setting or variable. */
final class ProxyRefusals {
    /** OkHttp reports a refused tunnel only in its exception's message. */
    private static final Pattern REFUSED_TUNNEL = Pattern.compile("Unexpected response code for CONNECT: (\\d{3})");
    /** The errors of RFC 9209's Proxy-Status header that mean that the site was not reached. */
    private static final Pattern PROXY_STATUS_ERROR =
            Pattern.compile(";\\s*error=((?:dns|destination|connection|tls|http_request|proxy)_\\w+)");

    private ProxyRefusals() {}

    /** Returns the proxy's failure if it wrote the response to a plain HTTP request itself, and otherwise null. */
    static @Nullable Failure ofResponse(String proxy, int status, Headers headers) {
        if (status == 407) {
            return wrongPassword(proxy);
        }
        Matcher standard = PROXY_STATUS_ERROR.matcher(String.join(",", headers.values("Proxy-Status")));
        String reason = standard.find() ? standard.group(1) : headers.get("X-Squid-Error");
        if (status < 400 || reason == null) {
            return null;
        }
        return new Failure(
                FetchError.CONNECT,
                proxy + " answered HTTP " + status + " in the site's place (" + reason + ")",
                mayPass(status) ? Outlook.MAY_PASS : Outlook.LASTING);
    }

    /** Explains a failure to connect, when the connection is to the proxy. */
    static Failure ofConnecting(String proxy, String message) {
        if (message.contains("Failed to authenticate with proxy")) {
            return wrongPassword(proxy);
        }
        Matcher tunnel = REFUSED_TUNNEL.matcher(message);
        if (!tunnel.find()) {
            return new Failure(FetchError.CONNECT, "cannot reach " + proxy + ": " + message, Outlook.MAY_PASS);
        }
        int status = Integer.parseInt(tunnel.group(1));
        return new Failure(
                FetchError.CONNECT,
                proxy + " would not open a tunnel to the site (HTTP " + status + ")",
                mayPass(status) ? Outlook.MAY_PASS : Outlook.FORBIDDEN);
    }

    /** To go around a proxy that cannot be used would be worse than to fail. */
    static Failure unusable(String proxy) {
        return new Failure(
                FetchError.CONNECT,
                proxy
                        + " is not an http, socks5 or socks5h proxy, as in http://USER:PASSWORD@HOST:PORT; set fetch.proxy, or NO_PROXY=* to use none",
                Outlook.FORBIDDEN);
    }

    private static boolean mayPass(int status) {
        return HttpStatus.mayPass(status);
    }

    private static Failure wrongPassword(String proxy) {
        return new Failure(
                FetchError.CONNECT,
                "the proxy refused to let us in (HTTP 407); check the user and password in " + proxy,
                Outlook.FORBIDDEN);
    }
}
