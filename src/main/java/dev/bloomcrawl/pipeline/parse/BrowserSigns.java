package dev.bloomcrawl.pipeline.parse;

import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two signs that a page with text still needs a browser: an empty {@code main} element, and a button that says that it shows
 * more. The link scan only notes where such elements start, and they are read when someone asks.
 */
final class BrowserSigns {
    private static final long MAIN = Tokenizer.keyOf("main");
    private static final long BUTTON = Tokenizer.keyOf("button");
    private static final Set<Long> CONTENT = Stream.of("a img video audio iframe embed object input".split(" "))
            .map(Tokenizer::keyOf)
            .collect(Collectors.toUnmodifiableSet());
    private static final int PLACEHOLDER_BYTES = "Loading, please wait...".length();
    private static final int MOST_BUTTONS = 512;
    private static final int MOST_TAGS = 200;

    /** Where the content of the first main element starts, or -1. */
    private int main = -1;

    private int[] buttons = {};
    private int buttonCount;

    /** For a page that the link scan did not read. */
    static BrowserSigns of(Tokenizer tokens) {
        BrowserSigns signs = new BrowserSigns();
        try {
            while (tokens.nextTagWithRole()) {
                if (!tokens.isEndTag) {
                    signs.note(tokens);
                    tokens.skipIfOnlyText();
                }
            }
        } catch (Tokenizer.Unsure unsure) {
            // What was found before counts.
        }
        return signs;
    }

    /** Takes the current start tag. */
    void note(Tokenizer tokens) {
        if (tokens.name == MAIN && main < 0) {
            main = tokens.position();
        } else if (tokens.name == BUTTON && buttonCount < MOST_BUTTONS) {
            buttons = buttonCount < buttons.length ? buttons : Arrays.copyOf(buttons, 2 * buttonCount + 8);
            buttons[buttonCount++] = tokens.position();
        }
    }

    boolean isEmpty() {
        return main < 0 && buttonCount == 0;
    }

    boolean hasEmptyMain(Tokenizer tokens) throws Tokenizer.Unsure {
        tokens.moveTo(main);
        int text = 0;
        for (int tags = 0; main >= 0 && tags < MOST_TAGS && tokens.nextTag(); tags++) {
            text += tokens.textBytesBefore();
            if (text >= PLACEHOLDER_BYTES || CONTENT.contains(tokens.name)) {
                return false;
            }
            if (tokens.name == MAIN) {
                return true;
            }
            tokens.skipIfOnlyText();
        }
        return false;
    }

    boolean offersMore(Tokenizer tokens) throws Tokenizer.Unsure {
        for (int i = 0; i < buttonCount; i++) {
            tokens.moveTo(buttons[i]);
            StringBuilder label = new StringBuilder();
            for (int tags = 0; tags < 20 && tokens.nextTag() && tokens.textBytesBefore() < 200; tags++) {
                label.append(tokens.textBefore());
                if (tokens.name == BUTTON) {
                    break;
                }
            }
            if (MoreLabels.matches(label.toString())) {
                return true;
            }
        }
        return false;
    }
}
