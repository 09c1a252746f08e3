package dev.bloomcrawl.fetch;

import dev.bloomcrawl.base.config.Proxies;
import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.Hosts;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.UrlPolicy;
import dev.bloomcrawl.fetch.Failure.Outlook;
import dev.bloomcrawl.fetch.Failure.Stage;
import dev.bloomcrawl.fetch.OriginClients.Client;
import dev.bloomcrawl.model.FetchError;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import okhttp3.Call;
import okhttp3.ConnectionSpec;
import okhttp3.Cookie;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** Makes exactly one request for each call: it follows no redirect and retries nothing. Thread-safe. */
public final class Fetcher implements AutoCloseable {
    private final OriginClients clients;
    private final Cookies cookies;
    private final BodySpace space;
    private final ContentDecoder decoder;
    private final Set<Call> calls = ConcurrentHashMap.newKeySet();
    private final UrlPolicy policy;
    private final OwnSites ownSites;
    private final KnownSecrets secrets;
    private final Network network;
    private final @Nullable FolderSite folder;
    private volatile boolean closed;

    public Fetcher(
            UrlPolicy policy,
            Cookies cookies,
            BodySpace space,
            Network network,
            @Nullable FolderSite folder,
            int pooledConnections) {
        Settings settings = policy.settings;
        this.policy = policy;
        this.folder = folder;
        this.clients = new OriginClients(settings, policy.scope, network, pooledConnections);

        this.ownSites = new OwnSites(settings, policy.scope);
        this.secrets = new KnownSecrets(settings);
        this.cookies = cookies;
        this.network = network;
        this.space = space;
        this.decoder = new ContentDecoder(space);
    }

    /**
     * Asks for a URL. Whatever the server or the network does wrong is in the result, which the caller closes.
     *
     * @throws CancellationException if the fetcher was closed first
     */
    public FetchResult fetch(FetchRequest asked, BodyRule rule, boolean newConnection, FetchRequest.Listener listener) {
        FetchRequest request = confine(asked);
        WebUrl url = request.url().withoutRoute();
        FetchResult result = new FetchResult(space, rule.keepsEncoded());
        result.maskWith(new SecretMask(secrets, policy, request));
        if (folder != null && folder.answersFor(url.host())) {
            readFile(folder, url, rule, result);
            return result;
        }
        Client client = clients.of(url);
        HttpUrl target = client.urlOf(url);
        if (target == null) {
            result.fail(Failure.lasting(FetchError.DNS, "DNS cannot hold the name " + url.host()));
            return result;
        }
        if (client.proxy != null && client.proxy.address() == null) {
            result.fail(ProxyRefusals.unusable(client.proxy.source()));
            return result;
        }
        byte[] body = request.body();
        Call call = client.forCall(newConnection)
                .newCall(new Request.Builder()
                        .url(target)
                        .method(request.method(), body == null ? null : RequestBody.create(body))
                        .headers(headersOf(request, client, target))
                        .build());
        CallProgress progress = new CallProgress(listener, body, client.proxy == null);
        call.addEventListener(progress);
        listener.cancellable(call::cancel);
        calls.add(call);
        try {
            if (!closed) {
                exchange(call, client, rule, progress, result);
            }
        } finally {
            calls.remove(call);
            clients.afterCall(client, progress.connected);
        }
        if (closed) {
            result.close();
            throw new CancellationException("the crawl has ended");
        }
        result.stopClock();
        try {
            if (!request.anonymous()) {
                cookies.remember(
                        client.cookieDomain,
                        target,
                        result.allHeaders(),
                        request.cookies().keeps());
            }
        } catch (RuntimeException storeIsGone) {
            result.close();
            throw storeIsGone;
        }
        decoder.decode(result, ContentDecoder.encodingsOf(result.allHeaders()), rule.limit(result.contentType()));
        result.lookForBotCheck();
        secrets.learnFrom(call.request(), body, result);
        return result;
    }

    /** Returns a response that was saved, as if it had come from a folder at the time when it first came. */
    public FetchResult replay(int status, Headers headers, InputStream body, Instant fetchedAt, BodyRule rule)
            throws IOException {
        FetchResult result = new FetchResult(space, false);
        result.markLocal();
        result.backdate(fetchedAt.toEpochMilli());
        try (Response response = new Response.Builder()
                .request(FolderSite.ANY_REQUEST)
                .protocol(Protocol.HTTP_1_1)
                .message("")
                .code(status)
                .headers(headers)
                .body(ResponseBody.create(Okio.buffer(Okio.source(body)), null, -1))
                .build()) {
            result.respond(new Exchange(response.request(), null, response, status, null));
            BodyReader.read(response, rule, result);
        } catch (IOException | RuntimeException e) {
            result.close();
            throw e;
        }
        return result;
    }

    /** Returns whether a URL is on the host that a folder stands in for, but outside that folder. */
    public boolean missesFolder(WebUrl url) {
        return folder != null && folder.isMissedBy(url);
    }

    /** Returns a request as it will be made: anonymous, if a foreign page or frame sends it to another site. */
    public FetchRequest confine(FetchRequest request) {
        return ownSites.confine(request);
    }

    /**
     * Returns a name for the server behind a URL: the least of its addresses, as resolvers give them in any order. A
     * host that only the proxy can resolve stands for itself.
     */
    public String addressOf(WebUrl url) throws UnknownHostException {
        if (folder != null && folder.answersFor(url.host())) {
            return url.host();
        }
        try {
            return clients.addressesOf(url.host()).stream()
                    .map(InetAddress::getHostAddress)
                    .min(Comparator.naturalOrder())
                    .orElse(url.host());
        } catch (UnknownHostException e) {
            if (closed) {
                throw new CancellationException("the crawl has ended");
            }
            if (policy.settings.fetch().proxies().of(url) != null) {
                return url.host();
            }
            throw e;
        }
    }

    /** Returns the result for a request whose host {@link #addressOf} could not resolve. */
    public FetchResult unresolved(UnknownHostException cause) {
        FetchResult result = new FetchResult(space, false);
        result.fail(Failure.of(cause, Stage.CONNECTING, null));
        return result;
    }

    /** Loads OkHttp's classes and tables ahead of the first request. */
    public static void preload() {
        HttpUrl url = HttpUrl.get("http://a.example.org/");
        new OkHttpClient.Builder()
                .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
                .build()
                .newCall(new Request.Builder().url(url).build());
        Body.XXH3.hashBytesToLong(new byte[2000]);
    }

    /** Returns the cookies that a script at a URL may read. */
    public List<Cookie> cookiesForScripts(WebUrl url) {
        List<Cookie> readable = cookies.readableAt(url.host());
        readable.forEach(cookie -> secrets.learnCookie(cookie.name(), cookie.value()));
        return readable;
    }

    /** Keeps a cookie as if a response from the URL had set it. */
    public void rememberCookie(WebUrl url, String setCookie, Predicate<Cookie> wanted) {
        cookies.remember(
                Hosts.registrableDomain(url.host()),
                HttpUrl.get(url.origin()),
                new Headers.Builder().addUnsafeNonAscii("Set-Cookie", setCookie).build(),
                wanted);
    }

    /** Returns for how long a failed look-up is repeated without asking the resolver again. */
    public Duration dnsFailureCacheTime() {
        return network.failureCacheTime();
    }

    /** Unpacks a body that is itself a gzip file, as {@code sitemap.xml.gz} is, if its first bytes then pass a test. */
    public void gunzip(FetchResult result, int limit, int startLength, Predicate<byte[]> wanted) {
        if (ContentDecoder.isGzip(result.body().start())
                && wanted.test(ContentDecoder.gunzippedStart(result.body(), startLength))) {
            decoder.decode(result, List.of("gzip"), limit);
        }
    }

    /** Cancels the requests in flight, and closes all connections. */
    @Override
    public void close() {
        closed = true;
        calls.forEach(Call::cancel);
        clients.close();
    }

    /** Returns the robots.txt of a host that a folder answers for, or null for any other. */
    public @Nullable String localRobotsTxt(String host) {
        return folder != null && folder.answersFor(host) ? folder.robotsTxt() : null;
    }

    private static void readFile(FolderSite folder, WebUrl url, BodyRule rule, FetchResult result) {
        result.markLocal();
        try (Response response = folder.answer(url)) {
            result.respond(new Exchange(response.request(), null, response, response.code(), null));
            BodyReader.read(response, rule, result);
        } catch (IOException e) {
            result.fail(Failure.lasting(FetchError.PROTOCOL, "the file cannot be read: " + e.getMessage()));
        }
        result.stopClock();
    }

    private void exchange(Call call, Client client, BodyRule rule, CallProgress progress, FetchResult result) {
        boolean mayUseHttp2 = !client.needsHttp1;
        try (Response response = call.execute()) {
            progress.stage = Stage.READING_BODY;
            int status = OriginClients.statusOf(call, response);
            Failure refusal = client.proxy != null
                            && client.proxy.protocol() == Proxies.Protocol.HTTP
                            && !call.request().isHttps()
                    ? ProxyRefusals.ofResponse(client.proxy.source(), status, response.headers())
                    : null;
            if (refusal != null) {
                result.fail(refusal);
                return;
            }
            result.respond(progress.exchangeOf(call, response, status));
            if (response.protocol() == Protocol.HTTP_1_0
                    && !"keep-alive".equalsIgnoreCase(response.header("Connection"))) {
                client.closesConnections = true;
            }
            if (BodyReader.hasNoBody(status)
                    ? !BodyReader.takeNoBody(response, rule, result)
                    : !BodyReader.read(response, rule, result)) {
                // Closing alone would go on downloading for a while.
                call.cancel();
            }
        } catch (UncheckedIOException localDisk) {
            result.close();
            throw localDisk;
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            Response head = progress.received;
            if (e instanceof ProtocolException && head != null && BodyReader.hasNoBody(head.code())) {
                // OkHttp throws on a 204 or 205 that announces a length.
                result.respond(progress.exchangeOf(call, head, head.code()));
                BodyReader.takeNoBody(head, rule, result);
            } else if (mayUseHttp2 && Failure.mentions(e, "HTTP_1_1_REQUIRED")) {
                client.needsHttp1 = true;
                result.fail(new Failure(FetchError.PROTOCOL, "the server wants HTTP/1.1", Outlook.STALE_CONNECTION));
            } else {
                Failure failure = Failure.of(e, progress.stage, client.proxy);
                if (failure.outlook() == Outlook.NO_DESCRIPTORS) {
                    clients.closeIdleConnections();
                }
                result.fail(failure);
            }
        }
    }

    /** The crawl's own identity and credentials win over a script's headers of the same name. */
    private Headers headersOf(FetchRequest request, Client client, HttpUrl target) {
        Headers own = request.anonymous() ? client.anonymousHeaders : client.headers;
        String jar = request.anonymous() || !request.cookies().sends()
                ? null
                : cookies.header(client.cookieDomain, target, client.isLocalhost);
        if (jar == null && request.headers().isEmpty()) {
            return own;
        }
        Headers.Builder headers = own.newBuilder();
        String cookie = Cookies.merge(own.get("Cookie"), jar);
        for (Map.Entry<String, String> header : request.headers().entrySet()) {
            if (header.getKey().equalsIgnoreCase("Cookie")) {
                cookie = Cookies.merge(cookie, header.getValue());
            } else if (own.get(header.getKey()) == null || header.getKey().equalsIgnoreCase("Accept")) {
                headers.removeAll(header.getKey()).addUnsafeNonAscii(header.getKey(), header.getValue());
            }
        }
        return cookie == null
                ? headers.build()
                : headers.removeAll("Cookie")
                        .addUnsafeNonAscii("Cookie", cookie)
                        .build();
    }
}
