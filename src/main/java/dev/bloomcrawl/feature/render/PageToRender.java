package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.FetchResult;
import java.util.List;
import java.util.Map;
import okhttp3.Cookie;

/**
 * A page whose response has come.
 *
 * @param cookies those that its scripts may read
 * @param wantsMedia its images, fonts and media are fetched too
 * @param form the fields of a login to fill in and send, by name. Usually there are none
 */
record PageToRender(
        WebUrl url,
        FetchResult response,
        List<Cookie> cookies,
        Job job,
        boolean wantsMedia,
        Map<String, String> form,
        PageNetwork network) {
    enum Job {
        READ,
        /** It got credentials, so a press could act for the user. Only {@code render.click} is pressed. */
        READ_SIGNED_IN,
        /** It is part of a login, and is not explored. */
        SIGN_IN
    }
}
