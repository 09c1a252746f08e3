package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.feature.render.RenderException.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One tab, in a browser context of its own. It shows pages of one origin only, so no storage passes to another site. */
final class Tab implements DevTools.Listener, AutoCloseable {
    /** As many as a browser's connections to one host. */
    private static final int REQUESTS_AT_ONCE = 6;

    private static final Executor COMMANDS = threads("bloomcrawl-browser-commands");

    private static final String PRELUDE = PageReader.sourceOf("prelude.js");
    private static final String CLOCK = PageReader.sourceOf("clock.js");

    final String origin;
    final String mainFrame;
    final String script;

    /** Requests to other sites have threads of their own, so that a slow one keeps none of the page's own waiting. */
    final ThreadPoolExecutor ownSiteThreads = threads("bloomcrawl-page-requests");

    final ThreadPoolExecutor otherSiteThreads = threads("bloomcrawl-page-requests");

    /** Completes when the tab can no longer be used, with the reason. */
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

    /** Gets a permit each time that the page has used up its virtual time. */
    final Semaphore timeIsUp = new Semaphore(0);

    int pagesShown;

    @Nullable
    WebUrl lastUrl;

    private final DevTools devTools;
    private final String context;
    private final String session;
    private volatile @Nullable Interceptor interceptor;
    private volatile @Nullable String clockScript;

    /** The script runs in each new document, before the page's own. */
    Tab(DevTools devTools, String origin, String script) throws RenderException, InterruptedException {
        this.devTools = devTools;
        this.origin = origin;
        context = setUp("", "Target.createBrowserContext").text("browserContextId");
        setUp("", "Browser.setDownloadBehavior", "behavior", "deny", "browserContextId", context);
        mainFrame = setUp("", "Target.createTarget", "url", "about:blank", "browserContextId", context)
                .text("targetId");
        session = setUp("", "Target.attachToTarget", "targetId", mainFrame, "flatten", true)
                .text("sessionId");
        devTools.listen(session, this);
        tell("Inspector.enable");
        tell("Page.enable");
        tell("Page.addScriptToEvaluateOnNewDocument", "source", PRELUDE + script);
        this.script = script;
        setUp(session, "Fetch.enable");
    }

    boolean isUsable() {
        return !failure.isDone() && !devTools.isClosed();
    }

    /** Waits until the browser is gone, for at most this long. */
    boolean browserExitsWithin(Duration time) throws InterruptedException {
        long deadline = System.nanoTime() + time.toNanos();
        while (!devTools.isClosed() && System.nanoTime() - deadline < 0) {
            Thread.sleep(10);
        }
        return devTools.isClosed();
    }

    /** Sends the page's requests to an interceptor. With none, they fail. */
    void intercept(@Nullable Interceptor next) {
        interceptor = next;
    }

    CompletableFuture<Message> ask(String method, Object... params) {
        return devTools.call(session, method, Message.of(params));
    }

    /** Sends a command whose reply does not matter. */
    @SuppressWarnings("FutureReturnValueIgnored") // A dead browser shows in the next reply that is waited for.
    void tell(String method, Object... params) {
        ask(method, params);
    }

    /** Has the next page start at the true time. The tab's own clock is ahead by all the virtual time that it has skipped. */
    CompletableFuture<Message> setClock() {
        String earlier = clockScript;
        if (earlier != null) {
            tell("Page.removeScriptToEvaluateOnNewDocument", "identifier", earlier);
        }
        return ask("Page.addScriptToEvaluateOnNewDocument", "source", CLOCK + "(" + System.currentTimeMillis() + ")")
                .thenApply(added -> {
                    clockScript = added.text("identifier");
                    return added;
                });
    }

    void fail(Throwable cause) {
        failure.complete(cause);
    }

    void throwIfFailed() throws RenderException {
        Throwable cause = failure.getNow(null);
        if (cause instanceof RenderException known) {
            throw known;
        }
        if (cause != null) {
            throw cause instanceof RuntimeException own
                    ? own
                    : new UncheckedIOException(new IOException(cause.getMessage(), cause));
        }
    }

    @Override
    public void on(String method, Message params) {
        Interceptor current = interceptor;
        switch (method) {
            case "Emulation.virtualTimeBudgetExpired" -> timeIsUp.release();
            case "Inspector.targetCrashed", "Inspector.detached" ->
                fail(new RenderException("the browser's tab crashed, perhaps for lack of memory", Kind.BROWSER_DIED));
            // Only the question whether to leave the page is answered with yes, so no "Delete?" is ever confirmed.
            case "Page.javascriptDialogOpening" ->
                later(() -> tell(
                        "Page.handleJavaScriptDialog",
                        "accept",
                        params.text("type").equals("beforeunload")));
            default -> {
                if (current != null) {
                    current.on(method, params);
                } else if (method.equals("Fetch.requestPaused")) {
                    later(() ->
                            tell("Fetch.failRequest", "requestId", params.text("requestId"), "errorReason", "Aborted"));
                }
            }
        }
    }

    @Override
    public void disconnected() {
        fail(new RenderException("the browser died", Kind.BROWSER_DIED));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the tab to be gone.
    @Override
    public void close() {
        devTools.forget(session);
        ownSiteThreads.shutdownNow();
        otherSiteThreads.shutdownNow();
        devTools.call("", "Target.disposeBrowserContext", Message.of("browserContextId", context));
    }

    private static ThreadPoolExecutor threads(String name) {
        ThreadPoolExecutor threads = new ThreadPoolExecutor(
                REQUESTS_AT_ONCE,
                REQUESTS_AT_ONCE,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                work -> {
                    Thread thread = new Thread(work, name);
                    thread.setDaemon(true);
                    return thread;
                },
                new ThreadPoolExecutor.DiscardPolicy());
        threads.allowCoreThreadTimeOut(true);
        return threads;
    }

    /** The thread that reads the browser's messages must not write, or both sides could wait on full pipes. */
    static void later(Runnable command) {
        COMMANDS.execute(command);
    }

    private Message setUp(String target, String method, Object... params) throws RenderException, InterruptedException {
        try {
            return devTools.call(target, method, Message.of(params))
                    .get(Browser.START_TIME.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            // A browser that cannot open a tab is of no more use, so the next page starts another.
            devTools.disconnected();
            throw new RenderException("the browser could not open a tab", Kind.BROWSER_DIED);
        }
    }
}
