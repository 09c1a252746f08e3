package dev.bloomcrawl.fetch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the page that a bot check sends in the site's place. The crawler only reports one, and never tries to
 * pass it.
 */
final class BotChecks {
    /** A response header, and a pattern for the values that mean a challenge. */
    private record HeaderSign(String vendor, String name, String value) {}

    /** A piece of the vendor's markup. It counts only with an error status, as an article may quote it. */
    private record BodySign(String vendor, String marker) {}

    private static final List<HeaderSign> HEADERS = List.of(
            new HeaderSign("Cloudflare", "cf-mitigated", "challenge"),
            new HeaderSign("AWS WAF", "x-amzn-waf-action", "challenge|captcha"),
            new HeaderSign("DataDome", "x-dd-b", "[12]"),
            new HeaderSign("Vercel", "x-vercel-mitigated", "challenge"),
            new HeaderSign("SiteGround", "sg-captcha", "challenge"));

    private static final List<BodySign> IN_REFUSALS = List.of(
            new BodySign("Cloudflare", "window._cf_chl_opt"),
            new BodySign("AWS WAF", "window.gokuProps"),
            new BodySign("DataDome", "captcha-delivery.com"),
            new BodySign("HUMAN", "px-captcha"),
            new BodySign("Imperva", "Incapsula incident ID"),
            new BodySign("Akamai", "/_sec/cp_challenge/"),
            new BodySign("Kasada", "window.KPSDK"),
            new BodySign("DDoS-Guard", "/.well-known/ddos-guard/"),
            new BodySign("Sucuri", "sucuri_cloudproxy_js"));

    /** These vendors answer 200 too. Each marker holds quotes or brackets, which the text of an article escapes. */
    private static final List<BodySign> IN_ANY_SHORT_PAGE = List.of(
            new BodySign("Anubis", "<script id=\"anubis_challenge\""),
            new BodySign("Fastly", "<title>Client Challenge</title>"),
            new BodySign("Imperva", "<iframe id=\"main-iframe\" src=\"/_Incapsula_Resource"),
            new BodySign(
                    "Sucuri", "<script>var s={},u,c,U,r,i,l=0,a,e=eval,w=String.fromCharCode,sucuri_cloudproxy_js"));

    private static final int SHORT_PAGE = 8 << 10;
    private static final int SEARCHED_BYTES = 64 << 10;

    private BotChecks() {}

    /** Returns whose bot check answered, or null if the answer is the site's own. */
    static @Nullable String vendorOf(FetchResult result) {
        for (HeaderSign sign : HEADERS) {
            String value = result.header(sign.name());
            if (value != null && value.toLowerCase(Locale.ROOT).matches(sign.value())) {
                return sign.vendor();
            }
        }
        int status = result.status();
        boolean refusal = status >= 400 && status != 404 && status != 410;
        int length = result.body().length();
        if (length == 0
                || (!refusal && length > SHORT_PAGE)
                || !String.valueOf(result.contentType()).contains("html")) {
            return null;
        }
        String start = new String(result.body().start(Math.min(length, SEARCHED_BYTES)), ISO_8859_1);
        String vendor = refusal ? find(IN_REFUSALS, start) : null;
        return vendor != null ? vendor : find(IN_ANY_SHORT_PAGE, start);
    }

    private static @Nullable String find(List<BodySign> signs, String text) {
        for (BodySign sign : signs) {
            if (text.contains(sign.marker())) {
                return sign.vendor();
            }
        }
        return null;
    }
}
