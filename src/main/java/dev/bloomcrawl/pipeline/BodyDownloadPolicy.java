package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.fetch.BodyRule;
import dev.bloomcrawl.fetch.BodyRule.Need;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import dev.bloomcrawl.pipeline.parse.SitemapKind;
import dev.bloomcrawl.pipeline.parse.SitemapReader;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a response's body is downloaded. It is if it can hold links, or if an output keeps it.
 *
 * @param seed a seed may turn out to be a sitemap
 * @param wanted the URL is one of the crawl's own, or an asset; any other is only checked
 * @param compared its digest is the only way to tell whether it changed
 * @param kept an output or a program takes every body
 */
record BodyDownloadPolicy(Settings settings, boolean seed, boolean wanted, boolean compared, boolean kept)
        implements BodyRule {

    /** An image that was first seen as a link is not queued again when a page embeds it, so its type must decide. */
    boolean wants(@Nullable String contentType) {
        return wanted
                || (settings.scope().assets()
                        && (ContentKind.of(contentType) == ContentKind.MEDIA
                                || ContentKind.isCss(contentType)
                                || ContentKind.isScript(contentType)));
    }

    @Override
    public Need need(int status, @Nullable String contentType) {
        if (!wants(contentType)) {
            return Need.NO;
        }
        if (kept) {
            return Need.YES;
        }
        if (status / 100 == 3) {
            return Need.NO;
        }
        ContentKind kind = ContentKind.of(contentType);
        if (kind.isPage()
                || compared
                || ContentKind.isSvg(contentType)
                || (settings.scope().assets()
                        && (ContentKind.isCss(contentType) || ContentKind.isScript(contentType)))) {
            return Need.YES;
        }
        return kind.isInDoubt()
                        || (settings.output().documents() && kind != ContentKind.MEDIA)
                        || (seed && kind != ContentKind.MEDIA)
                ? Need.DEPENDS_ON_START
                : Need.NO;
    }

    @Override
    public boolean needs(@Nullable String contentType, byte[] start) {
        boolean gzip = start.length > 1 && start[0] == 0x1f && start[1] == (byte) 0x8b;
        ContentKind kind = ContentKind.of(contentType);
        return kind.refine(start).isPage()
                || (settings.output().documents() && ContentKind.isDocument(contentType, start))
                || (seed && (gzip || kind == ContentKind.XML || SitemapKind.of(start) != null));
    }

    @Override
    public int limit(@Nullable String contentType) {
        int maxBody = settings.limits().maxBody();
        return seed && !ContentKind.of(contentType).isPage() ? Math.max(maxBody, SitemapReader.MAX_BYTES) : maxBody;
    }

    @Override
    public boolean keepsEncoded() {
        return settings.output().warc();
    }
}
