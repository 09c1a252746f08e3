package dev.bloomcrawl.base.config;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every setting, with its default. */
enum SettingKey {
    SEEDS("seeds", List.of()),
    SEEDS_FILE("seeds_file", null),
    USER_AGENT("user_agent", "bloomcrawl/" + Version.NUMBER),
    THREADS("threads", "64"),
    SCOPE_MODE("scope.mode", "host"),
    INCLUDE("scope.include", List.of()),
    EXCLUDE("scope.exclude", List.of()),
    ASSETS("scope.assets", "false"),
    CHECK_EXTERNAL("scope.check_external", "false"),
    ALLOW_PRIVATE("scope.allow_private", "false"),
    IGNORE_PARAMS("scope.ignore_params", List.of("utm_*", "gclid", "fbclid", "jsessionid", "phpsessid")),
    TRAPS("scope.traps", "true"),
    UNSAFE_LINKS("scope.unsafe_links", "false"),
    LEARN("scope.learn", "true"),
    FIRST("scope.first", List.of()),
    KEEP("scope.keep", List.of()),
    MAX_PAGES("limits.max_pages", null),
    MAX_DEPTH("limits.max_depth", null),
    MAX_PAGES_PER_HOST("limits.max_pages_per_host", null),
    MAX_TIME("limits.max_time", null),
    MAX_BODY("limits.max_body", "20MB"),
    DELAY("politeness.delay", "200ms"),
    PER_HOST("politeness.per_host", "2"),
    PER_ADDRESS("politeness.per_address", "8"),
    ROBOTS("politeness.robots", "true"),
    NOFOLLOW("politeness.nofollow", "true"),
    SITEMAPS("politeness.sitemaps", "true"),
    TIMEOUT("fetch.timeout", "30s"),
    RETRIES("fetch.retries", "3"),
    OUTAGE_WAIT("fetch.outage_wait", "10m"),
    HEADERS("fetch.headers", Map.of()),
    PROXY("fetch.proxy", null),
    CA_FILE("fetch.ca_file", null),
    AUTH("fetch.auth", List.of()),
    COOKIES_FILE("fetch.cookies_file", null),
    LOGIN("fetch.login", Map.of()),
    CLIENT_CERT("fetch.client_cert", null),
    CLIENT_KEY("fetch.client_key", null),
    CLIENT_CERT_PASSWORD("fetch.client_cert_password", null),
    RENDER_MODE("render.mode", "off"),
    BROWSER("render.browser", null),
    TABS("render.tabs", "4"),
    RENDER_TIMEOUT("render.timeout", "30s"),
    WAIT_FOR("render.wait_for", null),
    CLICK("render.click", null),
    SCROLL("render.scroll", "false"),
    SCREENSHOTS("render.screenshots", "false"),
    DEDUP_MODE("dedup.mode", "exact"),
    EXPECTED_URLS("dedup.expected_urls", "1000000"),
    FALSE_POSITIVE_RATE("dedup.false_positive_rate", null),
    STRIPES("dedup.stripes", "64"),
    DEDUP_PAGES("dedup.pages", "off"),
    CHECKPOINT_INTERVAL("checkpoint.interval", "30s"),
    OUTPUT_DIR("output.dir", "crawl"),
    LINKS("output.links", "false"),
    AUDIT("output.audit", "false"),
    TEXT("output.text", "false"),
    MARKDOWN("output.markdown", "false"),
    MARKDOWN_LINKS("output.markdown_links", "true"),
    CONTENT("output.content", null),
    REMOVE("output.remove", null),
    METADATA("output.metadata", "false"),
    DOCUMENTS("output.documents", "false"),
    EXTRACT("output.extract", Map.of()),
    WARC("output.warc", "false"),
    FILES("output.files", "false"),
    CHECK_IGNORE("check.ignore", List.of()),
    CHECK_SKIP("check.skip", List.of()),
    CHECK_OUTWARD("check.external", "false"),
    CHECK_FAIL_ON("check.fail_on", "error"),
    CHECK_FORMAT("check.format", "text"),
    CHECK_BASELINE("check.baseline", null),
    CHECK_BASE_URL("check.base_url", null),
    CHECK_CLEAN_URLS("check.clean_urls", "false"),
    CHECK_MOVED_FROM("check.moved_from", null),
    MONITOR_PORT("monitor.port", null);

    final String path;

    @SuppressWarnings("ImmutableEnumChecker") // A string, or an unmodifiable list or map.
    final @Nullable Object initial;

    SettingKey(String path, @Nullable Object initial) {
        this.path = path;
        this.initial = initial;
    }

    boolean isPath() {
        return this == SEEDS_FILE
                || this == CA_FILE
                || this == COOKIES_FILE
                || this == CLIENT_CERT
                || this == CLIENT_KEY
                || this == CHECK_BASELINE
                || this == CHECK_MOVED_FROM
                || this == OUTPUT_DIR;
    }

    boolean isCollection() {
        return initial instanceof List || initial instanceof Map;
    }

    /** Returns the part before the dot, or the empty string. */
    String section() {
        return path.substring(0, Math.max(0, path.indexOf('.')));
    }

    String leaf() {
        return path.substring(path.indexOf('.') + 1);
    }

    static @Nullable SettingKey find(String path) {
        return Arrays.stream(values())
                .filter(key -> key.path.equals(path))
                .findAny()
                .orElse(null);
    }

    /** Returns the mapping of which a path names one entry, as {@code fetch.headers.Accept} does. */
    static @Nullable SettingKey mappingOf(String path) {
        return Arrays.stream(values())
                .filter(key -> key.initial instanceof Map && path.startsWith(key.path + "."))
                .findAny()
                .orElse(null);
    }

    static List<SettingKey> inSection(String section) {
        return Arrays.stream(values())
                .filter(key -> key.section().equals(section))
                .toList();
    }
}
