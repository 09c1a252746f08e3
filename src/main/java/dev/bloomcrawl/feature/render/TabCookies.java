package dev.bloomcrawl.feature.render;

import java.util.List;
import java.util.stream.Stream;
import okhttp3.Cookie;

/** Carries cookies between the crawl's jar and a tab. */
final class TabCookies {
    private TabCookies() {}

    static void give(Tab tab, List<Cookie> cookies) {
        for (Cookie cookie : cookies) {
            tab.tell(
                    "Network.setCookie",
                    "name",
                    cookie.name(),
                    "value",
                    cookie.value(),
                    "path",
                    cookie.path(),
                    "secure",
                    cookie.secure(),
                    "domain",
                    (cookie.hostOnly() ? "" : ".") + cookie.domain());
        }
    }

    /** Returns the cookies that a page and the pages that it goes to have, and the jar lacks. Each is a Set-Cookie header. */
    static List<String> setByScripts(LivePage live, PageToRender page) throws RenderException, InterruptedException {
        List<String> urls = Stream.concat(
                        Stream.of(page.url().toString()),
                        live.interceptor().navigations.stream()
                                .filter(url -> url.startsWith(page.url().origin() + "/")))
                .toList();
        return live
                .time()
                .await(live.tab().ask("Network.getCookies", "urls", urls))
                .list("cookies", Message.class)
                .stream()
                .filter(cookie -> !cookie.flag("httpOnly")
                        && page.cookies().stream()
                                .noneMatch(given -> given.name().equals(cookie.text("name"))
                                        && given.value().equals(cookie.text("value"))))
                .map(cookie -> cookie.text("name") + "=" + cookie.text("value") + "; Path=" + cookie.text("path")
                        + (cookie.text("domain").startsWith(".") ? "; Domain=" + cookie.text("domain") : "")
                        + (cookie.flag("secure") ? "; Secure" : ""))
                .toList();
    }
}
