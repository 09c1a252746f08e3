package dev.bloomcrawl.feature.render;

/** Says why a page could not be rendered, in words for its {@code render_error}. */
public final class RenderException extends Exception {
    private static final long serialVersionUID = 1L;

    /** The browser or the tab died, which the page need not have caused. */
    final boolean browserDied;

    RenderException(String message, boolean browserDied) {
        super(message, null, false, false);
        this.browserDied = browserDied;
    }
}
