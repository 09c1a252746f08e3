package dev.bloomcrawl.pipeline.page;

import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.text.PlainText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * What the audit's rules need to know of a page or a style sheet. It is the {@code audit} field of a line.
 *
 * @param heading the words of its first h1, or null if it has none
 * @param textHash of all its words, or empty if it has next to none
 * @param forwards it has a meta refresh that leads elsewhere
 * @param shell its content is left to scripts, which were not run
 * @param ids what a fragment can name in it. For a redirect, the one fragment of its Location
 * @param links each once, without those to its own ids
 * @param cut a limit left some out
 */
public record PageAudit(
        String description,
        @Nullable String heading,
        String textHash,
        boolean forwards,
        boolean shell,
        Collection<String> ids,
        Collection<Link> links,
        boolean cut)
        implements Json.Writable {

    /** What a reference is for. Lines keep these by ordinal. */
    public enum Use {
        LINK,
        EMBEDDED,
        IMAGE_WITHOUT_ALT,
        CANONICAL,
        MALFORMED,
        /** An image, a script or a style sheet, which no page can stand in for. */
        FILE,
        /** The picture that other sites show for a link to its page. */
        PREVIEW,
        /** In a folder: it names no host, and leads out of the path at which the folder will be published. */
        OFF_BASE;

        public boolean isEmbedded() {
            return this == EMBEDDED || isFile();
        }

        public boolean isFile() {
            return this == FILE || this == IMAGE_WITHOUT_ALT || this == PREVIEW;
        }
    }

    /**
     * One reference.
     *
     * @param url absolute; as written if it is malformed
     * @param fragment without its {@code #}
     * @param line from 1, or zero if that is unknown
     */
    public record Link(Use use, String url, String fragment, String words, int line) {
        public static Link to(String url) {
            return new Link(Use.LINK, url, "", "", 0);
        }
    }

    public static PageAudit ofRedirect(String fragment) {
        return new PageAudit("", null, "", false, false, List.of(fragment), List.of(), false);
    }

    /** For a page that came in the place of an image or a script, and that was not read. */
    public static PageAudit ofUnreadPage() {
        return new PageAudit("", null, "", true, false, List.of(), List.of(), false);
    }

    /** Returns the same with each link's URL changed. */
    public PageAudit withUrls(UnaryOperator<String> change) {
        List<Link> changed = links.stream()
                .map(link -> new Link(link.use(), change.apply(link.url()), link.fragment(), link.words(), link.line()))
                .toList();
        return new PageAudit(description, heading, textHash, forwards, shell, ids, changed, cut);
    }

    @SuppressWarnings("EnumOrdinal") // It is the stored form.
    @Override
    public void writeTo(JsonGenerator json) {
        json.writeStartArray();
        json.writeString(PlainText.forJson(description));
        json.writeString(heading == null ? null : PlainText.forJson(heading));
        json.writeString(textHash).writeBoolean(forwards).writeBoolean(shell);
        Json.write(json, ids);
        for (Link link : links) {
            json.writeNumber(link.use.ordinal())
                    .writeString(PlainText.forJson(link.url))
                    .writeString(PlainText.forJson(link.fragment))
                    .writeString(PlainText.forJson(link.words))
                    .writeNumber(link.line);
        }
        json.writeEndArray();
    }

    /** Reads from the array's start to its end. */
    static PageAudit read(JsonParser json, boolean withLinks) {
        String description = json.nextStringValue();
        String heading = json.nextStringValue();
        String textHash = json.nextStringValue();
        boolean forwards = json.nextToken() == JsonToken.VALUE_TRUE;
        boolean shell = json.nextToken() == JsonToken.VALUE_TRUE;
        List<String> ids = new ArrayList<>();
        json.nextToken();
        for (String id; (id = json.nextStringValue()) != null; ) {
            ids.add(id);
        }
        Use[] uses = Use.values();
        List<Link> links = new ArrayList<>();
        while (!withLinks && json.nextToken() != JsonToken.END_ARRAY) {
            // A string that is not asked for is not decoded.
        }
        for (int use; withLinks && (use = json.nextIntValue(-1)) >= 0; ) {
            links.add(new Link(
                    uses[use],
                    json.nextStringValue(),
                    json.nextStringValue(),
                    json.nextStringValue(),
                    json.nextIntValue(0)));
        }
        return new PageAudit(description, heading, textHash, forwards, shell, ids, links, false);
    }
}
