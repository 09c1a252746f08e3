package dev.bloomcrawl.base.config;

import dev.bloomcrawl.base.url.WebUrl;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import okhttp3.Cookie;
import org.jspecify.annotations.Nullable;

/** The checked settings of a crawl. Each has the meaning of the YAML key of the same name. */
public record Settings(
        List<String> seeds,
        @Nullable Path seedsFile,
        String userAgent,
        int threads,
        Scope scope,
        Limits limits,
        Politeness politeness,
        Fetch fetch,
        Render render,
        Dedup dedup,
        Duration checkpointInterval,
        Output output,
        Check check,
        @Nullable Integer monitorPort) {

    /**
     * Returns a text that changes with the settings that decide what is taken from a page. The store keeps its hash, so a
     * new setting must add nothing to it while it is at its default.
     */
    public String contentKey() {
        return List.of(
                        output.links(),
                        output.text(),
                        output.markdown(),
                        String.valueOf(output.content()),
                        output.warc(),
                        output.files(),
                        limits.maxBody(),
                        output.extract().stream().map(Extract::key).toList())
                // Raise it whenever pages are read otherwise, so that the next pass reads them all anew.
                + (output.text() || output.markdown() ? " reader 2" : "")
                + (output.markdownLinks() ? "" : " no targets")
                + Objects.requireNonNullElse(output.remove(), "")
                + (scope.keep().isEmpty() ? "" : " keep " + scope.keep())
                + (output.metadata() ? " metadata" : "")
                + (output.audit() ? " audit 2" : "")
                + (output.documents() ? " documents" : "")
                + (dedup.pages() == PageDedup.OFF ? "" : " copies " + dedup.pages())
                + (render.isOn()
                        ? render.mode() + " " + render.waitFor() + render.click() + render.scroll()
                                + render.screenshots()
                        : "");
    }

    /** How far from the seeds a crawl may go. */
    public enum ScopeMode {
        PREFIX,
        HOST,
        DOMAIN,
        ANY
    }

    /** Whether the filter's "maybe" is confirmed or believed. */
    public enum DedupMode {
        EXACT,
        BLOOM
    }

    /** Which URLs belong to the crawl. */
    public record Scope(
            ScopeMode mode,
            List<Pattern> include,
            List<Pattern> exclude,
            boolean assets,
            boolean checkExternal,
            boolean allowPrivate,
            List<String> ignoreParams,
            boolean traps,
            boolean unsafeLinks,
            boolean learn,
            List<Pattern> first,
            List<Pattern> keep) {
        /** Each pattern of {@code first} has a priority of its own. */
        public static final int MOST_FIRST = 32;
    }

    /** Where the crawl stops. A count that is not limited has its type's largest value. */
    public record Limits(
            long maxPages,
            int maxDepth,
            long maxPagesPerHost,
            @Nullable Duration maxTime,
            int maxBody) {}

    /** How each host is treated. */
    public record Politeness(
            Duration delay, int perHost, int perAddress, boolean robots, boolean nofollow, boolean sitemaps) {
        public boolean obeysNofollow() {
            return robots && nofollow;
        }
    }

    /** How requests are made. */
    public record Fetch(
            Duration timeout,
            int retries,
            Duration outageWait,
            Map<String, String> headers,
            @Nullable Path caFile,
            Credentials credentials,
            Proxies proxies,
            @Nullable Login login) {
        /** Leaves out the headers' values, which may be secrets. */
        @Override
        public String toString() {
            return "Fetch[timeout=%s, retries=%d, headers=%s, caFile=%s]"
                    .formatted(timeout, retries, headers.keySet(), caFile);
        }
    }

    /**
     * What lets the crawl in.
     *
     * @param auth by origin, the headers that only it is sent
     * @param clientCertificate shown to the seeds' hosts if they ask for one
     */
    public record Credentials(
            Proxies.@Nullable Choice proxy,
            Map<String, Map<String, String>> auth,
            List<Cookie> cookies,
            KeyStore.@Nullable PrivateKeyEntry clientCertificate) {
        /** Leaves out the secrets. */
        @Override
        public String toString() {
            return "Credentials[proxy=%s, auth=%s]".formatted(proxy, auth.keySet());
        }
    }

    /**
     * {@code fetch.login}: how to sign in, and how to tell that the session lasts. It has a form, a selector, or both.
     *
     * @param url the page that holds the form
     */
    public record Login(
            @Nullable WebUrl url,
            Map<String, String> fields,
            @Nullable String signedIn) {
        /** Leaves out the secrets. */
        @Override
        public String toString() {
            return "Login[url=%s, fields=%s]".formatted(url, fields.keySet());
        }
    }

    /** Which pages are run in a browser. */
    public enum RenderMode {
        OFF,
        AUTO,
        ALWAYS
    }

    /** How pages are run in a browser. */
    public record Render(
            RenderMode mode,
            @Nullable String browser,
            int tabs,
            Duration timeout,
            @Nullable String waitFor,
            @Nullable String click,
            boolean scroll,
            boolean screenshots) {
        public boolean isOn() {
            return mode != RenderMode.OFF;
        }
    }

    /** The least severity that fails a check. */
    public enum Severity {
        ERROR,
        WARNING
    }

    /** How a check prints its findings. */
    public enum CheckFormat {
        TEXT,
        JSON,
        JUNIT,
        GITHUB,
        MARKDOWN
    }

    /** The flags of {@code check}. */
    public record Check(
            List<Pattern> ignore,
            List<String> skip,
            boolean external,
            Severity failOn,
            CheckFormat format,
            @Nullable Path baseline,
            @Nullable String baseUrl,
            boolean cleanUrls,
            @Nullable Path movedFrom) {}

    /** How seen URLs are remembered. */
    public record Dedup(DedupMode mode, long expectedUrls, double falsePositiveRate, int stripes, PageDedup pages) {}

    /** What becomes of a page whose content is that of an earlier one. */
    public enum PageDedup {
        OFF,
        MARK,
        SKIP
    }

    /** What is written, and where. */
    public record Output(
            Path dir,
            boolean links,
            boolean audit,
            boolean text,
            boolean markdown,
            boolean markdownLinks,
            @Nullable String content,
            @Nullable String remove,
            boolean metadata,
            boolean documents,
            List<Extract> extract,
            boolean warc,
            boolean files) {
        /** Returns whether anything is taken from what a page says. */
        public boolean keepsContent() {
            return text || markdown || !extract.isEmpty();
        }

        public boolean keepsBodies() {
            return warc || files;
        }
    }

    /** One field of {@code output.extract}. Without an attribute it takes the text. */
    public record Extract(
            String name,
            String selector,
            @Nullable String attribute,
            boolean all,
            @Nullable Pattern regex,
            boolean isNumber,
            List<Extract> fields) {
        private String key() {
            return name
                    + selector
                    + attribute
                    + all
                    + (regex == null ? "" : regex)
                    + (isNumber ? " number" : "")
                    + (fields.isEmpty() ? "" : fields.stream().map(Extract::key).toList());
        }
    }
}
