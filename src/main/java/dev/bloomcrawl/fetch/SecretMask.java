package dev.bloomcrawl.fetch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.UrlPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts placeholders in the place of the {@link KnownSecrets} in the parts of one exchange, for an archive. */
public final class SecretMask {
    private static final int CHUNK = 64 << 10;

    /** How far from a token the ends of its attribute are looked for. */
    private static final int LOOK_BACK = 2048;

    private static final Pattern REFERENCE = Pattern.compile("(?i)\\s(href|src|srcset)=[\"']?([^\"'<>\\s]++)");

    private final KnownSecrets secrets;
    private final UrlPolicy policy;
    private final WebUrl url;
    private final boolean forRenderedPage;

    /** The address of the page that the exchange is for. A token in it names the page, and a replay will send it as it is. */
    private final String page;

    SecretMask(KnownSecrets secrets, UrlPolicy policy, FetchRequest request) {
        this.secrets = secrets;
        this.policy = policy;
        this.url = request.url();
        this.forRenderedPage = !request.askers().isEmpty();
        this.page = (forRenderedPage ? request.askers().get(0) : url).toString();
    }

    /** Returns whether it can change anything. */
    public boolean isNeeded() {
        return !secrets.isEmpty();
    }

    /** Masks a URL, a header's value or a request's body. There even a short password is found, if it is a whole value. */
    public String apply(String text) {
        return isNeeded() ? new String(apply(text.getBytes(UTF_8)), UTF_8) : text;
    }

    /** Where a page redirects to is a URL of the crawl, which is archived as it is. */
    String applyToHeader(String name, String value) {
        return name.equalsIgnoreCase("Content-Length") || (name.equalsIgnoreCase("Location") && !forRenderedPage)
                ? value
                : apply(value);
    }

    byte[] apply(byte[] bytes) {
        if (!isNeeded()) {
            return bytes;
        }
        StringBuilder out = new StringBuilder();
        String text = new String(bytes, ISO_8859_1);
        mask(text, 0, text.length(), false, out);
        String masked = out.toString();
        for (String word : secrets.words()) {
            masked = masked.replaceAll("(?<=^|[=\"\n]|Bearer )" + Pattern.quote(word) + "(?=$|[&;\"\r])", "xxxxxxxx");
        }
        return masked.getBytes(ISO_8859_1);
    }

    /**
     * Copies a response's decoded body, and returns whether that changed it.
     *
     * @param isHtml a token then stays in the references that are archived under their true URLs
     */
    public boolean copy(InputStream in, boolean isHtml, OutputStream out) throws IOException {
        boolean changed = false;
        String text = "";
        int done = 0;
        for (boolean ended = false; !ended; ) {
            byte[] chunk = in.readNBytes(CHUNK);
            ended = chunk.length < CHUNK;
            int kept = Math.min(done, LOOK_BACK);
            text = text.substring(done - kept) + new String(chunk, ISO_8859_1);
            StringBuilder masked = new StringBuilder();
            // A secret that starts near the end may go on in the next chunk.
            done = mask(text, kept, text.length() - (ended ? 0 : KnownSecrets.LONGEST), isHtml, masked);
            changed |= !text.substring(kept, done).contentEquals(masked);
            out.write(masked.toString().getBytes(ISO_8859_1));
        }
        return changed;
    }

    /** Masks the secrets that start in a range, and returns how far it has read. */
    private int mask(String text, int from, int to, boolean isHtml, StringBuilder out) {
        int i = from;
        while (i < to) {
            KnownSecrets.Secret secret = secrets.at(text, i);
            if (secret == null
                    || (!secret.given()
                            && (page.contains(secret.text()) || (isHtml && isInArchivedReference(text, i))))) {
                out.append(text.charAt(i++));
            } else {
                out.append(secret.placeholder());
                i += secret.text().length();
            }
        }
        return i;
    }

    private boolean isInArchivedReference(String html, int index) {
        Matcher reference = REFERENCE
                .matcher(html)
                .region(Math.max(0, index - LOOK_BACK), Math.min(html.length(), index + LOOK_BACK));
        while (reference.find() && reference.start(2) <= index) {
            WebUrl target =
                    reference.end() > index ? url.resolve(reference.group(2).replace("&amp;", "&")) : null;
            if (target != null && !policy.signedIn.forbids(target)) {
                boolean inPath = !html.substring(reference.start(2), index).contains("?");
                boolean isLink = reference.group(1).equalsIgnoreCase("href");
                return inPath
                        || policy.settings.scope().assets()
                        || (isLink && policy.scope.refusalOfLink(target) == null);
            }
        }
        return false;
    }
}
