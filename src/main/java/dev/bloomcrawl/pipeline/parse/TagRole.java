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
    /** These may be {@link BrowserSigns}. */
    SIGN("main button"),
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

    /** By a name's first two bytes, less their upper bits: a bit for a start tag, and one for an end tag. */
    private static final byte[] STARTS = new byte[1 << 11];

    static {
        for (TagRole role : values()) {
            for (String name : role.names.split(" ", -1)) {
                long key = Tokenizer.keyOf(name);
                TABLE_OF_TAGS[slotOf(key)] = new Tag(key, name, role);
                for (char second : (name.length() > 1 ? name.substring(1, 2) : " \t\n\r\f/><\0").toCharArray()) {
                    STARTS[startOf(name.charAt(0), second)] |=
                            (byte) (role == SVG_SHAPE || role == SVG_TEXT ? 0 : role == LINK || role == SIGN ? 1 : 3);
                }
            }
        }
    }

    private final String names;

    TagRole(String names) {
        this.names = names;
    }

    /** Returns false if a tag that starts so means nothing outside a drawing. That settles most tags without their names. */
    static boolean mayMatter(byte first, byte second, boolean isEndTag) {
        return (STARTS[startOf(first, second)] & (isEndTag ? 2 : 1)) != 0;
    }

    private static int startOf(int first, int second) {
        return (first & 0x1f) << 6 | (second & 0x1f) | (second & 0x40) >> 1;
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
