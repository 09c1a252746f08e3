package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.feature.render.PageReader.Script;
import java.util.Objects;

/**
 * Presses and scrolls a page for as long as that shows more. {@code explorer.js} chooses what to press, and keeps the rows
 * and links that a step takes away.
 */
final class Explorer {
    /** A lazy loader may need some frames before it asks for more. */
    private static final int STILL_SCROLLS = 3;

    private final LivePage page;
    private final Settings.Render settings;
    private final boolean pressesUnasked;
    private final int maxCharacters;

    /** The page is no longer the one that was asked for, so only the snapshot from before the last press may be read. */
    boolean leftThePage;

    boolean hadNamedButton;

    Explorer(LivePage page, Settings.Render settings, boolean pressesUnasked, int maxCharacters) {
        this.page = page;
        this.settings = settings;
        this.pressesUnasked = pressesUnasked;
        this.maxCharacters = maxCharacters;
    }

    /** Returns false if the page still had more when its time or its room ran out. */
    boolean explore(Message state) throws RenderException, InterruptedException {
        if (!settings.scroll() && settings.click() == null && !(pressesUnasked && state.flag("offersMore"))) {
            return true;
        }
        page.time().countPoliteness();
        hadNamedButton = start(Objects.requireNonNullElse(settings.click(), ""), pressesUnasked)
                .flag("hasNamedButton");
        page.interceptor().exploring();
        for (int stillScrolls = 0; !page.time().isLate(); ) {
            Message seen;
            // Scrolling comes first, as the rows above a button may exist only while they are in view.
            if (settings.scroll() && stillScrolls < STILL_SCROLLS) {
                boolean atEnd = call("scroll").flag("atEnd");
                seen = lookAfterAFrame();
                stillScrolls = atEnd && !seen.flag("grew") ? stillScrolls + 1 : 0;
            } else if (call("press").flag("pressed")) {
                seen = lookAfterAPress();
                stillScrolls = seen.flag("grew") ? 0 : stillScrolls;
            } else {
                return true;
            }
            if (leftThePage || seen.flag("full")) {
                return false;
            }
        }
        return false;
    }

    /** Returns whether a page that has been read would show more if it were scrolled. */
    boolean growsOnScrolling() throws RenderException, InterruptedException {
        page.time().countPoliteness();
        start("", false);
        call("jumpToEnd");
        return lookAfterAFrame().flag("grewMuch");
    }

    /** The page first runs untouched for a while, to show whether it changes by itself. */
    private Message start(String selector, boolean unasked) throws RenderException, InterruptedException {
        call("start", selector, unasked, maxCharacters);
        page.time().runFor(LivePage.FIRST_ROUND_MILLIS);
        return call("lookUntouched");
    }

    private Message lookAfterAPress() throws RenderException, InterruptedException {
        page.time().runFor(LivePage.FIRST_ROUND_MILLIS);
        page.runUntilQuiet();
        Message seen = call("look");
        if (!seen.flag("grew")) {
            seen = lookAfterAFrame();
        }
        if (seen.has("wentTo")) {
            page.interceptor().navigated(seen.text("wentTo"));
            call("goBack");
            leftThePage = lookAfterAFrame().has("wentTo");
        } else if (!seen.flag("grew") && call("giveUpOnButton").flag("pressed")) {
            page.runUntilQuiet();
        }
        return seen;
    }

    private Message lookAfterAFrame() throws RenderException, InterruptedException {
        page.time().pause();
        page.runUntilQuiet();
        return call("look");
    }

    private Message call(String function, Object... arguments) throws RenderException, InterruptedException {
        return page.reader().call(Script.EXPLORER, function, arguments);
    }
}
