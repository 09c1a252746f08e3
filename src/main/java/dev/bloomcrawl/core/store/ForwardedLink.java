package dev.bloomcrawl.core.store;

import java.util.ArrayList;
import java.util.List;

/**
 * A URL on its way to another shard.
 *
 * @param evenIfSeen a redirect led back to it
 */
public record ForwardedLink(QueuedUrl entry, boolean evenIfSeen) implements Commit.Attachment {
    @Override
    public long weight() {
        return entry.weight();
    }

    /** Returns {@code count:v (evenIfSeen:1 entry)...}, in the terms of {@link Codec}. */
    public static byte[] pack(List<ForwardedLink> links) {
        Packer out = new Packer().number(links.size());
        links.forEach(link -> Codec.writeEntry(out.flag(link.evenIfSeen), "", link.entry));
        return out.toArray();
    }

    public static List<ForwardedLink> unpack(byte[] packed) {
        Unpacker in = new Unpacker(packed);
        List<ForwardedLink> links = new ArrayList<>();
        for (long left = in.number(); left > 0; left--) {
            boolean evenIfSeen = in.flag();
            links.add(new ForwardedLink(Codec.readEntry(in, "", 0), evenIfSeen));
        }
        return links;
    }
}
