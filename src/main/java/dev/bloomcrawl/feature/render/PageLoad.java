package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.feature.render.PageReader.Script;
import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.fetch.BodySpace;
import dev.bloomcrawl.fetch.LruCache;
import dev.bloomcrawl.pipeline.RenderedPage;
import dev.bloomcrawl.pipeline.RenderedPage.Content;
import dev.bloomcrawl.pipeline.RenderedPage.More;
import dev.bloomcrawl.pipeline.RenderedPage.Screenshot;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Loads one page in a tab, lets it build itself, and reads it. At the deadline, what it has built by then is read. */
final class PageLoad {
    /** What a page gets for being read, even after its deadline. */
    private static final Duration READING_TIME = Duration.ofSeconds(5);

    private final Tab tab;
    private final Settings.Render settings;
    private final PageToRender page;
    private final BodySpace bodies;
    private final int maxBytes;
    private final OpenRequests requests;
    private final Interceptor interceptor;
    private final Timekeeper time;
    private final PageReader reader;
    private final LivePage live;
    private final Explorer explorer;

    private More more = More.NONE;
    private Set<String> typed = Set.of();
    private @Nullable String unfinished;
    private boolean timedOut;

    /** After a login, a script that gives another tab the storage that this one then has. */
    String storageScript = "";

    PageLoad(Tab tab, Settings all, PageToRender page, BodySpace bodies, LruCache<Boolean> silent, long nanosLeft) {
        this.tab = tab;
        this.settings = all.render();
        this.page = page;
        this.bodies = bodies;
        this.maxBytes = all.limits().maxBody();
        this.requests = new OpenRequests(page, settings.timeout(), silent);
        this.interceptor = new Interceptor(tab, page, requests);
        this.time = new Timekeeper(tab, requests, settings.timeout(), nanosLeft);
        this.reader = new PageReader(tab, time);
        this.live = new LivePage(tab, time, reader, interceptor);
        this.explorer = new Explorer(live, settings, page.job() == PageToRender.Job.READ, maxBytes);
    }

    /** Returns what is left of {@code render.timeout}. */
    long nanosLeft() {
        return time.nanosLeft();
    }

    /** Returns whether the tab is fit for another page. */
    boolean leftTabClean() {
        return !timedOut && !requests.hasStalled() && page.form().isEmpty();
    }

    RenderedPage run() throws RenderException, InterruptedException {
        try {
            navigate();
            try {
                build();
            } catch (RenderException e) {
                if (e.kind != RenderException.Kind.TIMEOUT || page.job() == PageToRender.Job.SIGN_IN) {
                    throw e;
                }
                return readAtDeadline(e);
            }
            return read();
        } finally {
            tab.intercept(null);
            interceptor.close();
        }
    }

    private void navigate() throws RenderException, InterruptedException {
        if (page.url().withoutRoute().equals(tab.lastUrl)) {
            // Going from one route to another would not load the page anew.
            time.await(tab.ask("Page.navigate", "url", "about:blank"));
        }
        tab.lastUrl = page.url().withoutRoute();
        TabCookies.give(tab, page.cookies());
        time.await(tab.setClock());
        tab.intercept(interceptor);
        tab.tell("Emulation.setVirtualTimePolicy", "policy", "pause");
        Message loaded = time.await(tab.ask("Page.navigate", "url", page.url().toString()));
        if (loaded.has("errorText")) {
            throw new RenderException("the browser would not show it: " + loaded.text("errorText"));
        }
    }

    private void build() throws RenderException, InterruptedException {
        Message state = live.settle();
        // An overdue request may yet bring all of the page's content.
        while (state.flag("empty") && requests.anyIsOverdue() && (!isBuilt(state) || mayBeSlow())) {
            time.pause();
            state = requests.anyIsOverdue() ? state : live.settle();
        }
        if (!page.form().isEmpty()) {
            LoginTypist typist = new LoginTypist(live, page);
            typed = typist.type();
            storageScript = typed.isEmpty() ? "" : typist.storageScript();
        }
        if (page.form().isEmpty() && settings.waitFor() != null) {
            awaitSelector(settings.waitFor());
            state = reader.call(Script.READER, "state");
        }
        if (page.job() != PageToRender.Job.SIGN_IN) {
            // This stands if the deadline comes in the midst.
            more = More.CUT;
            more = explorer.explore(state) ? More.NONE : More.CUT;
        }
        while (mayBeSlow()) {
            time.pause();
            if (!requests.anyMayBeSlow()) {
                live.settle();
            }
        }
    }

    private static boolean isBuilt(Message state) {
        return contentOf(state).isBuilt();
    }

    private boolean mayBeSlow() {
        return requests.anyMayBeSlow() && !time.isLate();
    }

    /** The page gets the timeout's length in virtual time too, as it would in a browser that really waited. */
    private void awaitSelector(String selector) throws RenderException, InterruptedException {
        for (long waited = 0;
                !reader.call(Script.READER, "find", selector).flag("found");
                waited += LivePage.LATER_ROUND_MILLIS) {
            if (waited > settings.timeout().toMillis() && !requests.anyIsOverdue()) {
                unfinished = "nothing matched render.wait_for within render.timeout";
                return;
            }
            time.pause();
            time.runFor(LivePage.LATER_ROUND_MILLIS);
        }
    }

    private RenderedPage readAtDeadline(RenderException timeout) throws RenderException, InterruptedException {
        timedOut = true;
        unfinished = more == More.CUT ? null : timeout.getMessage();
        tab.tell("Emulation.setVirtualTimePolicy", "policy", "pause");
        CompletableFuture<Message> sign = tab.ask("Runtime.evaluate", "expression", "0");
        boolean isStuck = sign.handle((reply, failure) -> false)
                .completeOnTimeout(true, 1, TimeUnit.SECONDS)
                .join();
        if (isStuck) {
            unfinished = timeout.getMessage();
            tab.tell("Runtime.terminateExecution");
            tab.tell("Emulation.setScriptExecutionDisabled", "value", true);
        }
        return read();
    }

    private RenderedPage read() throws RenderException, InterruptedException {
        time.countPoliteness();
        time.allow(READING_TIME);
        requests.giveUpAll();
        Message summary = reader.call(Script.READER, explorer.leftThePage ? "lastSnapshot" : "snapshot");
        Message notes = reader.notes();
        notes.list("sockets", String.class).stream()
                .limit(5)
                .forEach(
                        socket -> page.network().refused(socket, "a WebSocket, which the crawler does not open", true));
        List<String> navigations = List.copyOf(interceptor.navigations);
        List<String> cookies =
                navigations.isEmpty() && typed.isEmpty() ? List.of() : TabCookies.setByScripts(live, page);
        Body html = reader.snapshotHtml(summary.number("length"), bodies, maxBytes);
        Screenshot screenshot = null;
        try {
            page.network().pageWasRead();
            if (page.job() != PageToRender.Job.SIGN_IN && !timedOut) {
                screenshot = settings.screenshots() ? new Camera(live).shoot() : null;
                more = more == More.NONE ? whatIsLeft(summary) : more;
            }
        } catch (RenderException e) {
            // The page itself is read, and is kept.
            timedOut = true;
            if (e.kind == RenderException.Kind.BROWSER_DIED) {
                html.close();
                throw e;
            }
        } catch (InterruptedException | RuntimeException e) {
            html.close();
            throw e;
        }
        return new RenderedPage(
                html,
                summary.text("url"),
                navigations,
                cookies,
                Set.copyOf(summary.list("headings", String.class)),
                contentOf(summary),
                more,
                explorer.hadNamedButton,
                unfinished,
                notes.text("thrown").replaceAll("(?s)(?<=.{300}).*", ""),
                typed,
                screenshot);
    }

    private More whatIsLeft(Message summary) throws RenderException, InterruptedException {
        boolean wasHeldBack = page.job() == PageToRender.Job.READ_SIGNED_IN && summary.flag("offersMore");
        if (!explorer.hadNamedButton && (wasHeldBack || summary.flag("mayOfferMore"))) {
            return More.BEHIND_A_BUTTON;
        }
        return !settings.scroll() && summary.flag("scrolls") && explorer.growsOnScrolling()
                ? More.ON_SCROLLING
                : More.NONE;
    }

    private static Content contentOf(Message state) {
        return Content.valueOf(state.text("content").toUpperCase(Locale.ROOT));
    }
}
