package dev.bloomcrawl.core.frontier;

import org.jspecify.annotations.Nullable;

/** A request's place in its host's politeness and at its server's address. Guarded by the frontier's lock. */
public class Permit {
    final HostPoliteness host;
    final long leasedAt;

    /** The frontier must hear when the request goes out. */
    boolean paced;

    /** A request was at least tried, so the host's delay applies. */
    boolean asked;

    /** The host answered without complaint. */
    boolean welcomed;

    /** Some response came, so our own network works. */
    boolean responded;

    /** Its slots were given back. */
    boolean released;

    /** The server at which this request holds a slot. Null until its host's address is known. */
    AddressSlots.@Nullable Server server;

    Permit(HostPoliteness host, long leasedAt) {
        this.host = host;
        this.leasedAt = leasedAt;
    }

    /** Says that the request was tried, whether any response came, and whether the host took it well. */
    public void asked(boolean gotResponse, boolean wasWelcome) {
        asked = true;
        responded = gotResponse;
        welcomed = wasWelcome;
    }
}
