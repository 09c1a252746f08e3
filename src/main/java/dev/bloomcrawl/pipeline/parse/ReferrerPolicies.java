package dev.bloomcrawl.pipeline.parse;

import java.util.HashMap;
import java.util.Map;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** What a page's elements say about the Referer of what it embeds. */
final class ReferrerPolicies {
    /** That of its last meta element with a known one. */
    @Nullable
    ReferrerPolicy ofPage;

    /** By reference, for the elements that have their own. */
    final Map<String, ReferrerPolicy> ofAssets = new HashMap<>(0);

    void visit(Element element) {
        if (element.nameIs("meta") && element.attr("name").equalsIgnoreCase("referrer")) {
            ofPage = ReferrerPolicy.lastIn(element.attr("content"), ofPage);
        }
        ReferrerPolicy own =
                element.hasAttr("referrerpolicy") ? ReferrerPolicy.lastIn(element.attr("referrerpolicy"), null) : null;
        if (own != null && ofAssets.size() < PageMarkup.MAX_LINKS) {
            Assets.collect(element, reference -> ofAssets.put(reference, own));
            if (element.nameIs("iframe")) {
                ofAssets.put(element.attr("src"), own);
            }
        }
    }
}
