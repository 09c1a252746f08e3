package dev.bloomcrawl.feature.render;

/** Says why a page could not be rendered, in words for its {@code render_error}. */
public final class RenderException extends Exception {
    private static final long serialVersionUID = 1L;

    enum Kind {
        /** The page used up {@code render.timeout}. */
        TIMEOUT,
        /** The browser or the tab died, which the page need not have caused. */
        BROWSER_DIED,
        OTHER
    }

    final Kind kind;

    RenderException(String message) {
        this(message, Kind.OTHER);
    }

    RenderException(String message, Kind kind) {
        super(message, null, false, false);
        this.kind = kind;
    }
}
