package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.HttpStatus;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.frontier.Lease.Purpose;
import dev.bloomcrawl.feature.render.FailedRequest.Kind;
import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.pipeline.KeyedLocks;
import dev.bloomcrawl.pipeline.SideRequests;
import dev.bloomcrawl.pipeline.WorkerContext;
import java.io.FilterInputStream;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches what one rendered page asks for, and remembers what it did not get. Thread-safe. */
public final class PageResources implements PageNetwork {
    private static final Logger LOG = LoggerFactory.getLogger(PageResources.class);

    final Queue<FailedRequest> failures = new ConcurrentLinkedQueue<>();

    private final WorkerContext context;
    private final SideRequests requests;
    private final ResourceCache cache;
    private final WebUrl page;
    private volatile boolean wasRead;

    PageResources(WorkerContext context, SideRequests requests, ResourceCache cache, WebUrl page) {
        this.context = context;
        this.requests = requests;
        this.cache = cache;
        this.page = page;
    }

    @Override
    public @Nullable Reply fetch(FetchRequest asked, Purpose purpose, SideRequests.Listener listener)
            throws InterruptedException, IOException {
        FetchRequest request = context.fetcher().confine(asked);
        String key = ResourceCache.keyOf(request);
        if (key == null) {
            return download(request, purpose, null, listener);
        }
        ResourceCache.Entry cached = cache.get(key);
        if (purpose == Purpose.DATA || purpose == Purpose.FRAME) {
            return fromCache(request, purpose, key, cached, listener);
        }
        // Pages that start together need the same scripts. One fetches each, and the others wait for it.
        try (KeyedLocks.Locked ignored = cache.locks.lock(key)) {
            return fromCache(request, purpose, key, cache.get(key), listener);
        }
    }

    @Override
    public void refused(String request, String cause, boolean essential) {
        fail(request, cause, Kind.REFUSED, essential);
    }

    @Override
    public void unanswered(WebUrl url, Purpose purpose) {
        fail(url.toString(), "still unanswered", Kind.UNANSWERED, purpose.isEssential());
    }

    @Override
    public void pageWasRead() {
        wasRead = true;
    }

    private @Nullable Reply fromCache(
            FetchRequest request,
            Purpose purpose,
            String key,
            ResourceCache.@Nullable Entry cached,
            SideRequests.Listener listener)
            throws InterruptedException, IOException {
        Reply old = cached == null ? null : ResourceCache.replyOf(cached);
        if (cached == null || old == null) {
            return download(request, purpose, key, listener);
        }
        Reply reply = null;
        try {
            reply = cached.isFresh() ? old : download(request.with(cached.conditions()), purpose, key, listener);
            if (reply != null && reply.status() == 304) {
                cache.renew(key, cached, reply.headers(), purpose);
                reply.body().close();
                reply = old;
            }
            return reply;
        } finally {
            if (!old.equals(reply)) {
                old.body().close();
            }
        }
    }

    private @Nullable Reply download(
            FetchRequest request, Purpose purpose, @Nullable String key, SideRequests.Listener listener)
            throws InterruptedException, IOException {
        boolean essential = purpose.isEssential();
        FetchResult response;
        try {
            response = requests.fetch(
                    request,
                    BodyRule.all(
                            context.settings().limits().maxBody(),
                            context.settings().output().warc()),
                    listener);
        } catch (SideRequests.Refusal refusal) {
            fail(
                    request.url().toString(),
                    String.valueOf(refusal.getMessage()),
                    refusal.mayPass ? Kind.MAY_PASS : Kind.REFUSED,
                    essential);
            return null;
        }
        boolean handedOn = false;
        try {
            int status = response.status();
            boolean mayPass = response.failure() != null || HttpStatus.mayPass(status);
            if (mayPass || response.botCheck() != null || response.isTruncated()) {
                fail(
                        request.url().toString(),
                        "unavailable (" + (response.body().isCut() ? "over limits.max_body" : response.outcome()) + ")",
                        mayPass && response.botCheck() == null ? Kind.MAY_PASS : Kind.UNUSABLE,
                        essential);
            }
            if (!isUsable(response)) {
                return null;
            }
            archive(request, response);
            if (key != null) {
                cache.offer(key, response, purpose);
            }
            handedOn = true;
            return replyOf(response);
        } finally {
            if (!handedOn) {
                response.close();
            }
        }
    }

    /** Hands a response to the browser, which then closes it. Returns null, and closes it, if it is of no use. */
    public static @Nullable Reply replyOf(FetchResult response) {
        if (!isUsable(response)) {
            response.close();
            return null;
        }
        return new Reply(
                response.status(),
                response.allHeaders(),
                new FilterInputStream(response.body().open()) {
                    @Override
                    public void close() throws IOException {
                        super.close();
                        response.close();
                    }
                });
    }

    /** A bot check's script is never run, as that could pass the check. */
    private static boolean isUsable(FetchResult response) {
        return response.status() >= 200 && !response.isTruncated() && response.botCheck() == null;
    }

    /** It is committed no later than any page that used it, as it comes first in the log. */
    private void archive(FetchRequest request, FetchResult response) throws IOException {
        // These two have no body, and a replay tool could show them in place of the response that has.
        if (response.status() != 304 && !request.method().equals("HEAD")) {
            context.output()
                    .stageResource(
                            request.url(),
                            response,
                            attachment -> context.shard().log.appendAndAwaitRoom(commit -> commit.attach(attachment)));
        }
    }

    private void fail(String url, String cause, Kind kind, boolean essential) {
        if (failures.size() < 100 && !wasRead) {
            // A script may put a token in a query.
            FailedRequest failed = new FailedRequest(url.split("\\?", 2)[0], cause, kind, essential);
            // A script may try again and again.
            if (!failures.contains(failed)) {
                LOG.info("{} did not get a request: {}", page, failed);
                failures.add(failed);
            }
        }
    }
}
