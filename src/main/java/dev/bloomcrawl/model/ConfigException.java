package dev.bloomcrawl.model;

/** The user asked for something that cannot be done. The message names the cause and the remedy; nothing was changed. */
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Takes a message for the user. */
    public ConfigException(String message) {
        super(message);
    }
}
