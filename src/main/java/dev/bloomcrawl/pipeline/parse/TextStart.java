package dev.bloomcrawl.pipeline.parse;

/** Measures a page's text by its first few thousand bytes, so that a long page costs no more than a short one. */
final class TextStart {
    private static final long SCRIPT = Tokenizer.keyOf("script");
    private static final int ENOUGH_BYTES = 4000;

    private TextStart() {}

    static long hash(Tokenizer tokens, int pageBytes) {
        long hash = 0;
        int bytes = 0;
        try {
            while (bytes < ENOUGH_BYTES && tokens.nextTag()) {
                hash = tokens.hashTextBefore(hash);
                bytes += tokens.textBytesBefore();
                if (!tokens.isEndTag && tokens.name == SCRIPT) {
                    tokens.skipText("script");
                }
            }
        } catch (Tokenizer.Unsure unsure) {
            return 0;
        }
        // Of a long text, only the start is read. The page's size then stands in for the rest.
        return bytes + tokens.textBytesBefore() < 100
                ? 0
                : tokens.hashTextBefore(hash) + (bytes < ENOUGH_BYTES ? 0 : pageBytes / 256);
    }

    static int bytes(Tokenizer tokens) {
        int bytes = 0;
        try {
            while (bytes < ENOUGH_BYTES && tokens.nextTag()) {
                bytes += tokens.textBytesBefore();
                tokens.skipIfOnlyText();
            }
        } catch (Tokenizer.Unsure unsure) {
            return ENOUGH_BYTES;
        }
        return bytes + tokens.textBytesBefore();
    }
}
