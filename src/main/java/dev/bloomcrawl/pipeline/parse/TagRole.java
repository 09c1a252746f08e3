package dev.bloomcrawl.pipeline.parse;

import org.jspecify.annotations.Nullable;

/** What a tag means to {@link LinkScanner}. It ignores all other tags. */
enum TagRole {
    LINK("a area"),
    ABOUT_PAGE("link meta base"),
    TITLE("title"),
    IFRAME("iframe"),
    TEXT_ONLY("script style textarea xmp noembed noframes"),
    TABLE("table"),
    CELL("td th caption"),
    BETWEEN_CELLS("tr tbody thead tfoot colgroup col"),
    SELECT("select"),
    OPTION("option optgroup"),
    TEMPLATE("template"),
    NOSCRIPT("noscript"),
    SVG("svg"),
    SVG_TEXT("desc"),
    SVG_SHAPE(
            "g path rect circle ellipse line polyline polygon use defs symbol text tspan image mask clippath pattern marker"
                    + " stop lineargradient radialgradient filter feflood feblend feoffset fecolormatrix fegaussianblur fecomposite"
                    + " animate animatetransform"),
    /** These change how the rest is parsed in ways that are not worth following. */
    EXOTIC("frameset frame plaintext math");

    record Tag(long key, String name, TagRole role) {}

    /** Open addressing, because it is asked for every tag of every page. */
    private static final @Nullable Tag[] TABLE_OF_TAGS = new Tag[512];

    static {
        for (TagRole role : values()) {
            for (String name : role.names.split(" ", -1)) {
                long key = Tokenizer.keyOf(name);
                TABLE_OF_TAGS[slotOf(key)] = new Tag(key, name, role);
            }
        }
    }

    private final String names;

    TagRole(String names) {
        this.names = names;
    }

    static @Nullable Tag find(long key) {
        return TABLE_OF_TAGS[slotOf(key)];
    }

    private static int slotOf(long key) {
        int slot = (int) ((key * 0x9e3779b97f4a7c15L) >>> 55);
        for (Tag tag; (tag = TABLE_OF_TAGS[slot]) != null && tag.key() != key; ) {
            slot = (slot + 1) % TABLE_OF_TAGS.length;
        }
        return slot;
    }
}
