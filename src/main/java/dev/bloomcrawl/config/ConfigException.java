package dev.bloomcrawl.config;

/** The user asked for something that cannot be done. The message names the cause and the remedy; nothing was changed. */
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ConfigException(String message) {
        super(message);
    }
}
