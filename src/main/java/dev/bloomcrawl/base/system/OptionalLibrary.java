package dev.bloomcrawl.base.system;

import dev.bloomcrawl.model.ConfigException;

/** The libraries that a program adds only if it uses their feature. */
public enum OptionalLibrary {
    PDFBOX("org.apache.pdfbox:pdfbox", "org.apache.pdfbox.Loader"),
    LUCENE("org.apache.lucene:lucene-analysis-common", "org.apache.lucene.analysis.cjk.CJKBigramFilter"),
    HIGHLIGHTER("org.apache.lucene:lucene-highlighter", "org.apache.lucene.search.uhighlight.UnifiedHighlighter"),
    MICROMETER("io.micrometer:micrometer-registry-prometheus", "io.micrometer.prometheusmetrics.PrometheusConfig");

    private final String artifact;
    private final String oneClass;

    OptionalLibrary(String artifact, String oneClass) {
        this.artifact = artifact;
        this.oneClass = oneClass;
    }

    /** Refuses a feature if the library is not on the class path. */
    public void requireFor(String feature) {
        if (OptionalLibrary.class.getResource("/" + oneClass.replace('.', '/') + ".class") == null) {
            throw new ConfigException(
                    feature + " needs the library " + artifact + "; add it to the program's dependencies");
        }
    }
}
