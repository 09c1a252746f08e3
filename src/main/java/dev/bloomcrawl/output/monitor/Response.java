package dev.bloomcrawl.output.monitor;

/** An answer of the monitor, to be sent in UTF-8. */
record Response(int status, String type, String body) {
    static Response text(int status, String lines) {
        return new Response(status, "text/plain", lines + "\n");
    }

    static Response json(String object) {
        return new Response(200, "application/json", object + "\n");
    }
}
