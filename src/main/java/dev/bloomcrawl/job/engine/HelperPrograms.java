package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.OptionalLibrary;
import dev.bloomcrawl.feature.content.PdfReader;
import dev.bloomcrawl.feature.render.BrowserFinder;
import dev.bloomcrawl.feature.render.Renderer;
import dev.bloomcrawl.feature.render.ResourceCache;
import dev.bloomcrawl.fetch.BodySpace;

/** The other programs that the workers of one process share: the browser and the PDF reader. Each starts when it is first needed. */
public record HelperPrograms(Renderer renderer, ResourceCache cache, PdfReader pdfs) implements AutoCloseable {
    public HelperPrograms(Settings settings, BodySpace bodies) {
        this(new Renderer(settings, bodies), new ResourceCache(bodies.scratch()), new PdfReader(bodies.scratch()));
    }

    /** Refuses settings that need a browser or PDFBox if that is missing. */
    public static void requirePresent(Settings settings) {
        if (settings.render().isOn()) {
            BrowserFinder.require(settings.render());
        }
        if (settings.output().documents()) {
            OptionalLibrary.PDFBOX.requireFor("output.documents");
        }
    }

    @Override
    public void close() {
        renderer.close();
        pdfs.close();
    }
}
