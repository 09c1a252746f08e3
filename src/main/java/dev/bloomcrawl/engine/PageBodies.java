package dev.bloomcrawl.engine;

import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.parse.ContentKind;
import dev.bloomcrawl.parse.SitemapKind;
import dev.bloomcrawl.parse.SitemapReader;
import org.jspecify.annotations.Nullable;

/**
 * Which bodies of pages are downloaded: those that can hold links.
 *
 * @param seed a seed may turn out to be a sitemap
 */
record PageBodies(int maxBody, boolean seed) implements BodyRule {
    @Override
    public Need need(int status, @Nullable String contentType) {
        ContentKind kind = ContentKind.of(contentType);
        if (status / 100 == 3) {
            return Need.NO;
        }
        if (kind.isPage()) {
            return Need.YES;
        }
        return kind.isInDoubt() || (seed && kind != ContentKind.MEDIA) ? Need.DEPENDS_ON_START : Need.NO;
    }

    @Override
    public boolean needs(@Nullable String contentType, byte[] start) {
        boolean gzip = start.length > 1 && start[0] == 0x1f && start[1] == (byte) 0x8b;
        ContentKind kind = ContentKind.of(contentType);
        return kind.refine(start).isPage()
                || (seed && (gzip || kind == ContentKind.XML || SitemapKind.of(start) != null));
    }

    @Override
    public int limit(@Nullable String contentType) {
        return seed && !ContentKind.of(contentType).isPage() ? Math.max(maxBody, SitemapReader.MAX_BYTES) : maxBody;
    }
}
