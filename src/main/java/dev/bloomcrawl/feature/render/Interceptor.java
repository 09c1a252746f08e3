package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.CookieRule;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.fetch.FetchResult;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import okhttp3.Headers;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of each request that one page makes, and has the allowed ones answered by its {@link PageNetwork}. */
final class Interceptor {
    /** Headers that describe the browser's own connection, or a part of a body. Our fetcher sets its own. */
    private static final Pattern NOT_FORWARDED = Pattern.compile(
            "(?i)user-agent|accept-encoding|host|connection|content-length|range|if-.*|sec-ch-.*|proxy-.*|upgrade.*");

    /** Headers about the encoded body, and those that would make the browser send reports or preload by itself. */
    private static final Pattern NOT_RETURNED = Pattern.compile(
            "(?i)content-(encoding|length|disposition)|transfer-encoding|connection|alt-svc|nel|report.*|link|refresh|strict-transport-security|cross-origin-(opener|embedder)-policy|clear-site-data");

    /** The values of Sec-Fetch-Dest, by the browser's type of resource. */
    private static final Map<String, String> DESTINATIONS = Map.of(
            "Document",
            "document",
            "Script",
            "script",
            "Stylesheet",
            "style",
            "Image",
            "image",
            "Font",
            "font",
            "Media",
            "video");

    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final int MOST_REQUESTS = 2000;
    private static final int MOST_NAVIGATIONS = 1000;

    final List<String> navigations = new CopyOnWriteArrayList<>();

    final OpenRequests requests;

    private final Tab tab;
    private final PageToRender page;
    private final Frames frames;
    private final AtomicInteger started = new AtomicInteger();
    private volatile boolean documentServed;
    private volatile boolean submitsForm;
    private volatile boolean submittedAForm;
    private volatile boolean closed;

    Interceptor(Tab tab, PageToRender page, OpenRequests requests) {
        this.tab = tab;
        this.page = page;
        this.requests = requests;
        this.frames = new Frames(tab.mainFrame, page.url());
    }

    int requestsStarted() {
        return started.get();
    }

    void exploring() {
        page.network().exploring();
    }

    boolean submittedAForm() {
        return submittedAForm;
    }

    /** For the thread that reads the browser's messages. */
    void on(String method, Message params) {
        switch (method) {
            case "Fetch.requestPaused" -> paused(params);
            case "Page.frameAttached" -> frames.attached(params.text("frameId"), params.text("parentFrameId"));
            case "Page.windowOpen" -> navigated(params.text("url"));
            case "Page.frameRequestedNavigation" ->
                submitsForm = params.text("reason").startsWith("formSubmission");
            default -> {}
        }
    }

    void close() {
        closed = true;
        requests.cancelAll();
    }

    private void paused(Message paused) {
        String id = paused.text("requestId");
        Message request = paused.object("request");
        boolean isDocument = paused.text("resourceType").equals("Document");
        boolean isTop = isDocument && paused.text("frameId").equals(tab.mainFrame);
        if (isTop && !documentServed) {
            documentServed = true;
            FetchResult response = page.response();
            answer(
                    id,
                    page.url(),
                    PageNetwork.Purpose.SCRIPT,
                    false,
                    open -> new PageNetwork.Reply(
                            200, response.allHeaders(), response.body().open()));
        } else if (isTop || (isDocument && submitsForm)) {
            if (submitsForm) {
                FetchRequest form = allowed(paused, PageNetwork.Purpose.DATA);
                if (form != null) {
                    submittedAForm = true;
                    page.network().submitted(form);
                }
            } else {
                navigated(request.text("url") + request.text("urlFragment"));
            }
            // With "No Content" the browser stays on the page.
            Tab.later(() -> reply(id, new PageNetwork.Reply(204, Headers.of(), InputStream.nullInputStream()), false));
        } else {
            PageNetwork.Purpose purpose = documentServed ? purposeOf(paused) : null;
            FetchRequest allowed = purpose == null ? null : allowed(paused, purpose);
            if (isDocument && allowed != null) {
                frames.shows(paused.text("frameId"), allowed.url());
            }
            if (allowed == null || purpose == null) {
                Tab.later(() -> reply(id, null, false));
            } else {
                answer(
                        id,
                        allowed.url(),
                        purpose,
                        allowed.method().equals("HEAD"),
                        open -> page.network().fetch(allowed, purpose, open));
            }
        }
    }

    /** Returns null for what a page can do without: beacons, prefetches, manifests, its icon, and usually media. */
    private PageNetwork.@Nullable Purpose purposeOf(Message paused) {
        return switch (paused.text("resourceType")) {
            case "Script" -> PageNetwork.Purpose.SCRIPT;
            // A worker's script, or the icon that a full browser asks for by itself.
            case "Other" ->
                paused.object("request").object("headers").text("Accept").startsWith("image/")
                        ? null
                        : PageNetwork.Purpose.SCRIPT;
            case "XHR", "Fetch", "Preflight", "EventSource" -> PageNetwork.Purpose.DATA;
            case "Stylesheet" -> PageNetwork.Purpose.STYLE;
            case "Document" -> PageNetwork.Purpose.FRAME;
            case "Image", "Font", "Media" -> page.wantsMedia() ? PageNetwork.Purpose.MEDIA : null;
            default -> null;
        };
    }

    /** A script may read: by GET or HEAD, and by POST, as GraphQL does. It may also ask first whether it may. */
    private @Nullable FetchRequest allowed(Message paused, PageNetwork.Purpose purpose) {
        Message request = paused.object("request");
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        request.object("headers").members().forEach((name, value) -> {
            if (HEADER_NAME.matcher(name).matches()
                    && !NOT_FORWARDED.matcher(name).matches()) {
                headers.put(name, oneLine(value.toString()));
            }
        });
        if (headers.containsKey("Sec-Purpose")) {
            return null;
        }
        if ("text/event-stream".equals(headers.get("Accept"))) {
            page.network().refused(request.text("url"), "an event stream, which the crawler does not open", true);
            return null;
        }
        String method = request.text("method");
        String meant =
                method.equals("OPTIONS") ? headers.getOrDefault("Access-Control-Request-Method", method) : method;
        WebUrl url = WebUrl.parse(request.text("url"));
        boolean reads = meant.equals("GET")
                || meant.equals("HEAD")
                || (meant.equals("POST") && purpose == PageNetwork.Purpose.DATA);
        if (url == null || !reads || started.incrementAndGet() > MOST_REQUESTS) {
            page.network()
                    .refused(
                            request.text("url"),
                            reads ? "past the " + MOST_REQUESTS + " requests of one page" : "a " + meant + " request",
                            reads && purpose.isEssential());
            return null;
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        request.list("postDataEntries", Message.class)
                .forEach(part -> body.writeBytes(Base64.getDecoder().decode(part.text("bytes"))));
        List<WebUrl> askers = frames.askersIn(paused.text("frameId"), headers.get("Origin"));
        // The browser adds these only on the way to its own network.
        String type = paused.text("resourceType");
        String destination = DESTINATIONS.getOrDefault(type, "empty");
        headers.put("Sec-Fetch-Site", Frames.relation(askers, url));
        headers.put(
                "Sec-Fetch-Mode",
                type.equals("Document")
                        ? "navigate"
                        : purpose == PageNetwork.Purpose.DATA || headers.containsKey("Origin") ? "cors" : "no-cors");
        headers.put("Sec-Fetch-Dest", purpose == PageNetwork.Purpose.FRAME ? "iframe" : destination);
        return new FetchRequest(
                method,
                url,
                headers,
                method.equals("POST") ? body.toByteArray() : null,
                false,
                askers,
                CookieRule.AS_A_BROWSER);
    }

    private interface Answer {
        PageNetwork.@Nullable Reply get(OpenRequests.Request open) throws InterruptedException, IOException;
    }

    private void answer(String id, WebUrl url, PageNetwork.Purpose purpose, boolean isHead, Answer answer) {
        OpenRequests.Request open = requests.add(url, purpose);
        (open.isOwn ? tab.ownSiteThreads : tab.otherSiteThreads).execute(() -> {
            try {
                PageNetwork.Reply reply = closed ? null : open.run(() -> answer.get(open));
                if (reply != null || !open.staysUnanswered()) {
                    reply(id, reply, isHead);
                }
            } catch (IOException | RuntimeException | Error e) {
                tab.fail(e);
            } finally {
                open.ended();
            }
        });
    }

    private void reply(String id, PageNetwork.@Nullable Reply reply, boolean isHead) {
        if (reply == null) {
            tab.tell("Fetch.failRequest", "requestId", id, "errorReason", "BlockedByClient");
            return;
        }
        List<Message> headers = new ArrayList<>();
        for (int i = 0; i < reply.headers().size(); i++) {
            String name = reply.headers().name(i);
            if (HEADER_NAME.matcher(name).matches()
                    && (!NOT_RETURNED.matcher(name).matches() || (isHead && name.equalsIgnoreCase("Content-Length")))) {
                headers.add(Message.of(
                        "name", name, "value", oneLine(reply.headers().value(i))));
            }
        }
        tab.tell(
                "Fetch.fulfillRequest",
                "requestId",
                id,
                "responseCode",
                reply.status(),
                "responsePhrase",
                "OK",
                "responseHeaders",
                headers,
                "body",
                new Message.Binary(reply.body()));
        IOUtils.closeQuietly(reply.body());
    }

    void navigated(String url) {
        if (navigations.size() < MOST_NAVIGATIONS) {
            navigations.add(url);
        }
    }

    private static String oneLine(String value) {
        return value.replaceAll("\\p{Cntrl}", " ");
    }
}
