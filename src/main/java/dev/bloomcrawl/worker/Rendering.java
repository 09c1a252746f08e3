package dev.bloomcrawl.worker;

import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.fetch.BodySpace;
import dev.bloomcrawl.render.BrowserFinder;
import dev.bloomcrawl.render.Renderer;

/** The browser and its cache, which all shards of a process share. Neither costs anything until a page is rendered. */
public record Rendering(Renderer renderer, ResourceCache cache) implements AutoCloseable {
    public Rendering(Settings settings, BodySpace bodies) {
        this(new Renderer(settings, bodies), new ResourceCache(bodies.scratch()));
    }

    /** Refuses settings that need a browser if there is none. */
    public static void requireBrowser(Settings settings) {
        if (settings.render().isOn()) {
            BrowserFinder.require(settings.render());
        }
    }

    @Override
    public void close() {
        renderer.close();
    }
}
