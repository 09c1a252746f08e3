package dev.bloomcrawl.parse;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Recognises a page whose content is left to its scripts. It stops reading as soon as the page has enough text. */
final class EmptyShells {
    /** Less text than this is a "Loading" notice or a copyright line. */
    private static final int NEXT_TO_NO_TEXT = 200;

    /** A page with an empty mount point may still have menus and a footer, up to this much text and so many links. */
    private static final int FRAME_TEXT = 2000;

    private static final int FRAME_LINKS = 100;

    private static final Pattern MOUNT_ID = Pattern.compile(
            "(?i)_*(?:root|main|content|next|nuxt|gatsby|svelte|(?:[\\w-]*[-_])?(?:app|application|root|mount|ui))");
    private static final Pattern SCRIPT_TYPE = Pattern.compile("(?i)\\s*(?:module|.*script.*|text/babel|)\\s*");
    private static final Set<Long> MOUNT_TAGS = Set.of(Tokenizer.keyOf("main"), Tokenizer.keyOf("app-root"));
    private static final long SCRIPT = Tokenizer.keyOf("script");
    private static final Map<Long, String> NOT_SHOWN = Stream.of("script", "style", "title", "noscript", "textarea")
            .collect(Collectors.toMap(Tokenizer::keyOf, name -> name));

    private EmptyShells() {}

    static boolean isShell(ByteBuffer body, Encoding encoding, int links) {
        try {
            return links <= FRAME_LINKS
                    && encoding.writesMarkupAsAscii()
                    && isShell(new Tokenizer(body, encoding.charset()));
        } catch (Tokenizer.Unsure unsure) {
            return false;
        }
    }

    private static boolean isShell(Tokenizer tokens) throws Tokenizer.Unsure {
        int text = 0;
        boolean runsScript = false;
        boolean emptyMount = false;
        long openMount = 0;
        int textBeforeMount = 0;
        while (text < FRAME_TEXT && tokens.nextTag()) {
            text += tokens.textBytesBefore();
            if (tokens.isEndTag) {
                emptyMount |= tokens.name == openMount && text - textBeforeMount < "Loading, please wait...".length();
                openMount = tokens.name == openMount ? 0 : openMount;
            } else if (NOT_SHOWN.containsKey(tokens.name)) {
                runsScript |= tokens.name == SCRIPT
                        && SCRIPT_TYPE
                                .matcher(Objects.requireNonNullElse(tokens.get("type"), ""))
                                .matches();
                tokens.skipText(NOT_SHOWN.get(tokens.name));
            } else if (isMountPoint(tokens)) {
                openMount = tokens.name;
                textBeforeMount = text;
            } else if (tokens.name == openMount) {
                // Its end tag can no longer be told from this one's.
                openMount = 0;
            }
        }
        text += text < FRAME_TEXT ? tokens.textBytesBefore() : 0;
        return runsScript && text < (emptyMount ? FRAME_TEXT : NEXT_TO_NO_TEXT);
    }

    private static boolean isMountPoint(Tokenizer tokens) {
        String id = tokens.get("id");
        return MOUNT_TAGS.contains(tokens.name)
                || (id != null && id.length() < 40 && MOUNT_ID.matcher(id).matches());
    }
}
