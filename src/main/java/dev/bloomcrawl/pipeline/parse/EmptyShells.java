package dev.bloomcrawl.pipeline.parse;

import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** Recognises a page whose content is left to its scripts. It stops reading as soon as the page has enough text. */
final class EmptyShells {
    /** Less text than this is a "Loading" notice or a copyright line. */
    private static final int NEXT_TO_NO_TEXT = 200;

    /** A page with an empty mount point may still have menus and a footer, up to this much text and so many links. */
    private static final int FRAME_TEXT = 2000;

    private static final int FRAME_LINKS = 100;

    private static final Set<String> MOUNT_IDS = Set.of("main", "content", "next", "nuxt", "gatsby", "svelte");

    /** These may follow another word, as in {@code swagger-ui}. */
    private static final Set<String> MOUNT_ENDINGS = Set.of("app", "application", "root", "mount", "ui");

    private static final long MAIN = Tokenizer.keyOf("main");
    private static final long APP_ROOT = Tokenizer.keyOf("app-root");
    private static final long SCRIPT = Tokenizer.keyOf("script");

    private static final long NOSCRIPT = Tokenizer.keyOf("noscript");

    private int text;
    private boolean runsScript;
    private boolean inNoscript;
    private boolean emptyMount;
    private long openMount;
    private int textBeforeMount;

    enum Kind {
        NO_SHELL,
        /** It has next to no text, which may be all that it is meant to have. */
        SHORT,
        EMPTY_MOUNT_POINT
    }

    static Kind kindOf(ByteBuffer body, Encoding encoding, int links) {
        if (links > FRAME_LINKS || !encoding.writesMarkupAsAscii()) {
            return Kind.NO_SHELL;
        }
        Tokenizer tokens = new Tokenizer(body, encoding.charset());
        EmptyShells page = new EmptyShells();
        try {
            while (page.isUndecided() && tokens.nextTag()) {
                page.take(tokens);
                tokens.skipIfOnlyText();
            }
        } catch (Tokenizer.Unsure unsure) {
            return Kind.NO_SHELL;
        }
        return !page.isShell(tokens, links) ? Kind.NO_SHELL : page.emptyMount ? Kind.EMPTY_MOUNT_POINT : Kind.SHORT;
    }

    private boolean isUndecided() {
        return text < FRAME_TEXT;
    }

    /** Takes the current tag, and the text before it. The caller skips the text of scripts, styles and titles. */
    private void take(Tokenizer tokens) {
        text += inNoscript ? 0 : tokens.textBytesBefore();
        if (tokens.name == NOSCRIPT) {
            inNoscript = !tokens.isEndTag;
        } else if (tokens.isEndTag) {
            emptyMount |= tokens.name == openMount && text - textBeforeMount < "Loading, please wait...".length();
            openMount = tokens.name == openMount ? 0 : openMount;
        } else if (tokens.name == SCRIPT) {
            runsScript = runsScript
                    || ScriptProfile.SCRIPT_TYPE
                            .matcher(Objects.requireNonNullElse(tokens.get("type"), ""))
                            .matches();
        } else if (isMountPoint(tokens)) {
            openMount = tokens.name;
            textBeforeMount = text;
        } else if (tokens.name == openMount) {
            // Its end tag can no longer be told from this one's.
            openMount = 0;
        }
    }

    /** Call it when there is no more tag, or when it is decided. */
    private boolean isShell(Tokenizer tokens, int links) {
        return runsScript
                && isUndecided()
                && links <= FRAME_LINKS
                && text + tokens.textBytesBefore() < (emptyMount ? FRAME_TEXT : NEXT_TO_NO_TEXT);
    }

    private static boolean isMountPoint(Tokenizer tokens) {
        if (tokens.name == MAIN || tokens.name == APP_ROOT) {
            return true;
        }
        String id = tokens.getAsWritten("id");
        if (id == null) {
            return false;
        }
        int lastWord = Math.max(id.lastIndexOf('-'), id.lastIndexOf('_')) + 1;
        String word = id.substring(lastWord).toLowerCase(Locale.ROOT);
        return MOUNT_ENDINGS.contains(word) || (MOUNT_IDS.contains(word) && id.startsWith("_".repeat(lastWord)));
    }
}
