package dev.bloomcrawl.pipeline.parse;

import java.util.Locale;
import java.util.Set;

/** What a page's robots meta elements and X-Robots-Tag headers ask of one crawler, added up. */
public final class RobotsTags {
    /** Directives whose value follows a colon, and which so look like a crawler's name. */
    private static final Set<String> WITH_VALUE =
            Set.of("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview");

    private final String agent;
    private boolean noindex;
    private boolean nofollow;

    /** Takes the crawler's name, in lower case. */
    public RobotsTags(String agent) {
        this.agent = agent;
    }

    public boolean noindex() {
        return noindex;
    }

    public boolean nofollow() {
        return nofollow;
    }

    /** Reads one header, such as {@code noindex} or {@code somebot: noindex, nofollow}. */
    public void addHeader(String value) {
        boolean forUs = true;
        for (String part : value.toLowerCase(Locale.ROOT).split(",", -1)) {
            int colon = part.indexOf(':');
            String name = colon < 0 ? "" : part.substring(0, colon).trim();
            boolean namesCrawler = name.matches("[a-z*][\\w*-]*") && !WITH_VALUE.contains(name);
            if (namesCrawler) {
                forUs = isUs(name) || name.equals("*");
            }
            if (forUs && (namesCrawler || colon < 0)) {
                addDirectives(part.substring(colon + 1));
            }
        }
    }

    boolean isAddressedBy(String metaName) {
        return isUs(metaName.trim().toLowerCase(Locale.ROOT));
    }

    void addMeta(String name, String content) {
        if (isAddressedBy(name)) {
            for (String part : content.toLowerCase(Locale.ROOT).split("[,;]", -1)) {
                // As in "max-image-preview: none".
                int colon = part.indexOf(':');
                addDirectives(colon < 0 ? part : part.substring(0, colon));
            }
        }
    }

    private boolean isUs(String name) {
        return name.equals("robots") || name.equals(agent);
    }

    private void addDirectives(String words) {
        for (String word : words.split("[\\s;]+", -1)) {
            noindex |= word.equals("noindex") || word.equals("none");
            nofollow |= word.equals("nofollow") || word.equals("none");
        }
    }
}
