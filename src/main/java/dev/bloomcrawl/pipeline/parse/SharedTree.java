package dev.bloomcrawl.pipeline.parse;

import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.url.WebUrl;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds a page's tree on first use, and keeps it for the next reader if one is expected. For one thread. */
final class SharedTree {
    private final ByteBuffer text;
    private final Encoding encoding;
    private final boolean xml;
    private final String url;
    private final PageMemory.Claim memory;
    private final TreeNeed need;
    private @Nullable PageTree kept;

    SharedTree(ByteBuffer text, Encoding encoding, boolean xml, WebUrl url, PageMemory.Claim memory, TreeNeed need) {
        this.text = text;
        this.encoding = encoding;
        this.xml = xml;
        this.url = url.toString();
        this.memory = memory;
        this.need = need;
    }

    /** Works on the tree, which must be left as it is unless {@code isLast} is set. */
    <T> T use(boolean isLast, Function<PageTree, T> work) {
        PageTree tree = kept != null
                ? kept
                : PageTree.build(
                        text,
                        encoding,
                        PageTree.parser(xml).setTrackPosition(need == TreeNeed.WITH_POSITIONS),
                        url,
                        memory);
        kept = tree;
        try {
            return work.apply(tree);
        } finally {
            // A huge tree would leave the steps between its readers too little memory.
            if (isLast || need == TreeNeed.NONE || tree.bytes() > memory.limit() / 3) {
                release();
            }
        }
    }

    void release() {
        if (kept != null) {
            memory.giveBack(kept.bytes());
            kept = null;
        }
    }
}
