package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.pipeline.RenderedPage.Screenshot;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes a picture of a whole page, or of its top if the whole is too large. */
record Camera(LivePage page) {
    private static final int LONGEST_SIDE = 8000;

    /** Even of noise, a PNG of so many pixels fits into one message. */
    private static final int SAFE_PIXELS = 4_000_000;

    /** Returns null if the browser cannot take one. */
    @Nullable
    Screenshot shoot() throws RenderException, InterruptedException {
        Message size =
                page.time().await(page.tab().ask("Page.getLayoutMetrics")).object("cssContentSize");
        long width = Math.max(1, Math.min(LONGEST_SIDE, size.number("width")));
        long height = Math.max(1, Math.min(LONGEST_SIDE, size.number("height")));
        byte[] png = capture(width, height);
        if (png == null && width * height > SAFE_PIXELS) {
            height = SAFE_PIXELS / width;
            png = capture(width, height);
        }
        return png == null ? null : new Screenshot(png, width < size.number("width") || height < size.number("height"));
    }

    private byte @Nullable [] capture(long width, long height) throws RenderException, InterruptedException {
        Message clip = Message.of("x", 0, "y", 0, "width", width, "height", height, "scale", 1);
        CompletableFuture<Message> picture =
                page.tab().ask("Page.captureScreenshot", "format", "png", "captureBeyondViewport", true, "clip", clip);
        // No frame is drawn while time stands still.
        while (!picture.isDone()) {
            page.time().runFor(100);
            page.time().pause();
        }
        return picture.isCompletedExceptionally()
                ? null
                : Base64.getDecoder().decode(picture.join().text("data"));
    }
}
