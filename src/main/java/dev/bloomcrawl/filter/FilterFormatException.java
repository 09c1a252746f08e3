package dev.bloomcrawl.filter;

import java.io.IOException;

/** Says that bytes are not a filter that this version can read. */
public final class FilterFormatException extends IOException {
    private static final long serialVersionUID = 1L;

    private final boolean newerVersion;

    FilterFormatException(String message, boolean newerVersion) {
        super(message);
        this.newerVersion = newerVersion;
    }

    /** Returns true if a later version of the library wrote the file, and false if it is damaged or no filter. */
    public boolean isNewerVersion() {
        return newerVersion;
    }
}
