package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.config.Proxies;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Sends one origin's requests through a proxy. The socket sees only the proxy's address, so the guard
 * checks what the origin's name resolves to on this machine. A name that only the proxy can resolve is left to the
 * proxy.
 */
final class ProxyRoute implements Interceptor {
    private static final String AUTHORIZATION = "Proxy-Authorization";

    private final Proxies.Choice proxy;
    private final AddressGuard guard;
    private final DeadlineDns dns;
    private volatile boolean judged;

    ProxyRoute(Proxies.Choice proxy, AddressGuard guard, DeadlineDns dns) {
        this.proxy = proxy;
        this.guard = guard;
        this.dns = dns;
    }

    void configure(OkHttpClient.Builder client, Network network, String host) {
        client.addInterceptor(this);
        if (proxy.protocol() != Proxies.Protocol.HTTP) {
            new SocksTunnel(proxy, guard, dns, network, host).configure(client);
            return;
        }
        client.proxy(new Proxy(Proxy.Type.HTTP, proxy.address()))
                .socketFactory(new GuardedSockets(AddressGuard.ANY, network))
                // OkHttp asks before it opens a tunnel, and again if that is refused.
                .proxyAuthenticator((route, response) ->
                        response.request().header(AUTHORIZATION) == null ? authorized(response.request()) : null);
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
        Request request = chain.request();
        if (!judged && guard != AddressGuard.ANY) {
            for (InetAddress address : addressesOf(request.url().host())) {
                guard.check(address);
            }
            judged = true;
        }
        // Inside a tunnel the header would reach the site.
        boolean tunnelled = request.isHttps() || proxy.protocol() != Proxies.Protocol.HTTP;
        return chain.proceed(tunnelled ? request : Objects.requireNonNullElse(authorized(request), request));
    }

    private @Nullable Request authorized(Request request) {
        String value = proxy.authorization();
        return value == null
                ? null
                : request.newBuilder().header(AUTHORIZATION, value).build();
    }

    private List<InetAddress> addressesOf(String host) {
        try {
            return dns.addressesOf(host);
        } catch (UnknownHostException e) {
            return List.of();
        }
    }
}
