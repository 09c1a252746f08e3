package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit.Link;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.BiConsumer;

/** The URLs that a check is about, if it is not about a whole site. Only they are asked for, and their pages' links are not judged. */
public interface Subjects {
    /** Returns a file with one of them on each line. */
    Path seeds();

    /** Passes on each as a link, with the place that it comes from. */
    void forEach(Audit audit, BiConsumer<Place, Link> visitor) throws IOException;
}
