package dev.bloomcrawl.render;

import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.url.WebUrl;
import java.util.List;
import okhttp3.Cookie;

/**
 * A page whose response has come.
 *
 * @param cookies those that its scripts may read
 * @param wantsMedia its images, fonts and media are fetched too
 */
public record PageToRender(
        WebUrl url, FetchResult response, List<Cookie> cookies, boolean wantsMedia, PageNetwork network) {}
