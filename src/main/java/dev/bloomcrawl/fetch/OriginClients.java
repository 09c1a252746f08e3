package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.config.Proxies;
import dev.bloomcrawl.base.config.Secrets;
import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.Hosts;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.Dispatcher;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an OkHttp client and a connection pool for each origin, as OkHttp searches a shared pool from end to end. The
 * pools that were used least recently are closed, which bounds the open sockets.
 */
final class OriginClients implements AutoCloseable {
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(10);

    /** What is sent to one origin, and through what. */
    static final class Client {
        final String origin;
        final String cookieDomain;
        private final @Nullable HttpUrl root;
        final OkHttpClient http;
        final Headers headers;
        final Headers anonymousHeaders;
        final Proxies.@Nullable Choice proxy;

        /** Its requests do not leave this machine. */
        final boolean isLocalhost;

        /** It speaks HTTP/1.0, and so closes connections without saying so. */
        volatile boolean closesConnections;
        /** It has ended an HTTP/2 stream with HTTP_1_1_REQUIRED, as IIS does for some logins. */
        volatile boolean needsHttp1;

        private volatile boolean dropped;
        private volatile boolean usedLately;

        private Client(
                WebUrl url,
                OkHttpClient http,
                Headers headers,
                Headers anonymousHeaders,
                Proxies.@Nullable Choice proxy) {
            this.proxy = proxy;
            this.isLocalhost = proxy == null && url.host().equals("localhost");
            this.anonymousHeaders = anonymousHeaders;
            this.origin = url.origin();
            this.root = HttpUrl.parse(origin);
            this.cookieDomain = Hosts.registrableDomain(url.host());
            this.http = http;
            this.headers = headers;
        }

        /** Returns a URL of its origin in OkHttp's form, or null if it has none. The host is not parsed again, as that is slow. */
        @Nullable
        HttpUrl urlOf(WebUrl url) {
            String target = url.toString().substring(url.pathStart());
            return root == null ? null : root.resolve(target.startsWith("//") ? url.toString() : target);
        }

        /** Returns the client for one call. */
        OkHttpClient forCall(boolean newConnection) {
            if (!newConnection && !closesConnections && !needsHttp1) {
                return http;
            }
            return http.newBuilder()
                    .protocols(needsHttp1 ? List.of(Protocol.HTTP_1_1) : http.protocols())
                    .connectionPool(new ConnectionPool(0, 1, TimeUnit.SECONDS))
                    .build();
        }

        private void closeIfIdle() {
            if (!usedLately) {
                http.connectionPool().evictAll();
            }
            usedLately = false;
        }

        private void drop() {
            dropped = true;
            http.connectionPool().evictAll();
        }
    }

    /** The status that a response had on the wire. */
    private record HiddenStatus(int code) {}

    private static final int STAND_IN_STATUS = 500;

    private final Settings settings;
    private final Scope scope;
    private final Network network;
    private final DeadlineDns dns;
    private final OkHttpClient plain;
    private final LruCache<Client> clients;
    private final Timer cleaner = new Timer("bloomcrawl-idle-connections", true);
    /** By whether they show the client certificate. */
    private final Map<Boolean, OkHttpClient> secure = new HashMap<>();

    OriginClients(Settings settings, Scope scope, Network network, int pooledConnections) {
        this.settings = settings;
        this.scope = scope;
        this.network = network;
        this.dns = new DeadlineDns(network, settings.fetch().timeout(), settings.threads());
        this.clients = new LruCache<>(pooledConnections);
        this.plain = new OkHttpClient.Builder()
                .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
                .proxy(Proxy.NO_PROXY)
                .dns(dns)
                .followRedirects(false)
                .retryOnConnectionFailure(false)
                .addNetworkInterceptor(OriginClients::hideFromOkHttp)
                // One deadline for the whole call; a limit on each read would not stop a trickle.
                .callTimeout(settings.fetch().timeout())
                .connectTimeout(Duration.ZERO)
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .build();
        long period = KEEP_ALIVE.toMillis();
        cleaner.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        clients.values().forEach(Client::closeIfIdle);
                    }
                },
                period,
                period);
    }

    Client of(WebUrl url) {
        String origin = url.origin();
        Client client = clients.get(origin);
        if (client == null) {
            client = create(url);
            weigh(client);
        }
        return client;
    }

    void afterCall(Client client, boolean connected) {
        client.usedLately = true;
        if (client.dropped || client.closesConnections) {
            client.http.connectionPool().evictAll();
        } else if (connected) {
            weigh(client);
        }
    }

    List<InetAddress> addressesOf(String host) throws UnknownHostException {
        return dns.addressesOf(host);
    }

    void closeIdleConnections() {
        clients.values().forEach(client -> client.http.connectionPool().evictAll());
    }

    static int statusOf(Call call, Response response) {
        HiddenStatus hidden = response.code() == STAND_IN_STATUS ? call.tag(HiddenStatus.class) : null;
        return hidden == null ? response.code() : hidden.code();
    }

    @Override
    public void close() {
        clients.values().forEach(Client::drop);
        cleaner.cancel();
        dns.close();
    }

    private void weigh(Client client) {
        long weight = 1L + client.http.connectionPool().connectionCount();
        clients.put(client.origin, client, weight).forEach(Client::drop);
    }

    private Client create(WebUrl url) {
        String host = url.host();
        AddressGuard guard = settings.scope().allowPrivate()
                ? AddressGuard.ANY
                : scope.isSeedHost(host) ? AddressGuard.PRIVATE_TOO : AddressGuard.PUBLIC_ONLY;
        OkHttpClient.Builder http = (url.isHttps() ? secure(scope.isSeedSite(host)) : plain)
                .newBuilder()
                .socketFactory(new GuardedSockets(guard, network))
                .connectionPool(QuietPools.create(settings.politeness().perHost(), KEEP_ALIVE))
                // A shared dispatcher lists all running calls under one lock.
                .dispatcher(new Dispatcher())
                // Racing IPv6 against IPv4 takes a thread, which one address does not need.
                .fastFallback(!Hosts.isAddress(host));
        Settings.Credentials login = settings.fetch().credentials();
        Proxies.Choice proxy = settings.fetch().proxies().of(url);
        if (proxy != null && proxy.address() != null) {
            new ProxyRoute(proxy, guard, dns).configure(http, network, host);
        }
        Headers.Builder headers = new Headers.Builder()
                .set("User-Agent", settings.userAgent())
                .set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
                .set(
                        "Accept-Encoding",
                        settings.output().warc() ? ContentDecoder.ACCEPTED_FOR_ARCHIVES : ContentDecoder.ACCEPTED);
        Headers anonymous = headers.build();
        if (scope.isSeedSite(host)) {
            boolean seedOrigin = scope.isSeedOrigin(url);
            settings.fetch().headers().forEach((name, value) -> {
                if (seedOrigin || !Secrets.isSecretHeader(name, value)) {
                    headers.set(name, value);
                }
            });
        }
        login.auth().getOrDefault(url.origin(), Map.of()).forEach(headers::set);
        return new Client(url, http.build(), headers.build(), anonymous, proxy);
    }

    /** Made on first use: reading the trusted certificates is slow. */
    private synchronized OkHttpClient secure(boolean seedSite) {
        KeyStore.PrivateKeyEntry identity =
                seedSite ? settings.fetch().credentials().clientCertificate() : null;
        return secure.computeIfAbsent(identity != null, shown -> {
            OkHttpClient.Builder builder = plain.newBuilder()
                    .connectionSpecs(List.of(ConnectionSpec.COMPATIBLE_TLS))
                    // Without read timeouts, nothing else would notice that an HTTP/2 connection has died.
                    .pingInterval(Duration.ofSeconds(30));
            TlsSetup.configure(builder, settings.fetch().caFile(), identity);
            return builder.build();
        });
    }

    /**
     * Even with retries off, OkHttp repeats or throws on a 503 by its Retry-After, and throws on a 407. It also parses each body's
     * type with two regular expressions, for nothing.
     */
    private static Response hideFromOkHttp(Interceptor.Chain chain) throws IOException {
        Response response = chain.proceed(chain.request());
        ResponseBody body = response.body();
        Response.Builder shown =
                response.newBuilder().body(ResponseBody.create(body.source(), null, body.contentLength()));
        if (response.code() == 503 || response.code() == 407) {
            chain.call().tag(HiddenStatus.class, () -> new HiddenStatus(response.code()));
            shown.code(STAND_IN_STATUS);
        }
        return shown.build();
    }
}
