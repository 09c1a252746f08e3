package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.text.PlainText;
import java.io.PrintStream;

/** Standard error: lines of plain text and, on a terminal, one live line below them. Thread-safe. */
final class Terminal {
    private static final int MOST_WARNINGS = 20;
    private static final String ERASE_LINE = "\r\u001b[K";
    private static final String NO_WRAP = "\u001b[?7l";
    private static final String WRAP = "\u001b[?7h";

    private final PrintStream out;
    private final boolean live;
    private String progress = "";
    private long warnings;

    Terminal(PrintStream out, boolean live) {
        this.out = out;
        this.live = live;
    }

    /** Java cannot tell whether standard error is a terminal, so the launcher does. */
    static Terminal standardError() {
        return new Terminal(System.err, Boolean.getBoolean("bloomcrawl.terminal"));
    }

    boolean isLive() {
        return live;
    }

    synchronized void line(String text) {
        out.print((progress.isEmpty() ? "" : ERASE_LINE) + PlainText.oneLine(text) + System.lineSeparator());
        if (!progress.isEmpty()) {
            progress(progress);
        }
    }

    /** Shows the first few; a large crawl has too many, and they are all in the log. */
    synchronized void warning(String text) {
        if (++warnings <= MOST_WARNINGS) {
            line("warning: " + text);
        } else if (warnings == MOST_WARNINGS + 1) {
            line("warning: there are more warnings; they go to crawl.log only");
        }
    }

    /** Replaces the live line; the empty string removes it. */
    synchronized void progress(String text) {
        progress = text;
        out.print(ERASE_LINE + (text.isEmpty() ? "" : NO_WRAP + text + WRAP));
        out.flush();
    }
}
