package dev.bloomcrawl.pipeline.parse;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.bloomcrawl.pipeline.parse.TagRole.Tag;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jsoup.parser.Parser;
import org.jspecify.annotations.Nullable;

/**
 * Steps from tag to tag through the bytes of a page, by the states of HTML's tokenizer, and makes strings only of what
 * is asked for. The encoding must write markup as ASCII.
 */
final class Tokenizer implements PageMarkup.Attributes {
    /** The markup is of a kind on which this could differ from jsoup. */
    static final class Unsure extends Exception {
        private static final long serialVersionUID = 1L;

        Unsure(String what) {
            super(what, null, false, false);
        }
    }

    private static final int MAX_ATTRIBUTES = 64;
    private static final int LONGEST_VALUE = 1 << 17;

    /** It is the lowest class, as it alone does not end a tag's name. */
    private static final int EQUALS_SIGN = 1;

    private static final int BLANK = 2;
    private static final int SLASH = 4;
    private static final int CLOSE = 8;
    private static final int ODD = 16;
    private static final long ONES = 0x0101010101010101L;
    private static final VarHandle EIGHT_BYTES =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final char[] LOWER = new char[256];
    private static final byte[] CLASSES = new byte[256];

    static {
        " \t\n\r\f".chars().forEach(c -> CLASSES[c] = BLANK);
        "<\0".chars().forEach(c -> CLASSES[c] = ODD);
        CLASSES['/'] = SLASH;
        CLASSES['>'] = CLOSE;
        CLASSES['='] = EQUALS_SIGN;
        for (char c = 0; c < LOWER.length; c++) {
            LOWER[c] = c >= 'A' && c <= 'Z' ? Character.toLowerCase(c) : c;
        }
    }

    private final byte[] bytes;
    private final int end;
    private final Charset charset;
    private final boolean isAsciiAsUsual;

    /** For each attribute: the start and end of its name, and of its value. */
    private final int[] spans = new int[4 * MAX_ATTRIBUTES];

    private int spanCount;
    private int at;

    /** The current tag's name, as {@link #keyOf} gives it. */
    long name;
    /** The current tag, if it has a role. */
    @Nullable
    Tag tag;

    /** Where the text before the current tag starts and ends. */
    private int textStart;

    private int textEnd;

    private int line;
    private int nextLineFeed = -1;

    boolean isEndTag;
    boolean isSelfClosing;

    @SuppressWarnings("ByteBufferBackingArray") // A body starts at the start of its array.
    Tokenizer(ByteBuffer body, Charset charset) {
        this.bytes = body.array();
        this.at = body.position();
        this.end = body.limit();
        this.charset = charset;
        this.isAsciiAsUsual =
                charset.equals(StandardCharsets.UTF_8) || charset.name().equals("windows-1252");
    }

    /** Packs a lower-case name into a number, exactly up to nine letters and as a hash beyond. */
    static long keyOf(String name) {
        return name.chars().asLongStream().reduce(0, (key, c) -> key * 131 + c);
    }

    static long[] sortedKeysOf(String names) {
        return Stream.of(names.split(" ")).mapToLong(Tokenizer::keyOf).sorted().toArray();
    }

    /** Returns another tokenizer of the same page, at the same place. */
    Tokenizer copy() {
        return new Tokenizer(ByteBuffer.wrap(bytes, at, end - at), charset);
    }

    /** Moves past the next whole tag, or returns false if there is none. */
    boolean nextTag() throws Unsure {
        return next(false);
    }

    /** The same for the next tag whose {@link TagRole} matters outside a drawing. The text before it is not kept track of. */
    boolean nextTagWithRole() throws Unsure {
        return next(true);
    }

    /** Nearly all of a scan's time goes here, so most tags are passed with no call and no field written. */
    private boolean next(boolean needsRole) throws Unsure {
        byte[] page = bytes;
        int stop = end;
        textStart = at;
        for (int i = at; (i = find('<', i) + 1) < stop; ) {
            int open = i - 1;
            boolean closes = page[i] == '/';
            int first = closes ? i + 1 : i;
            if (first == stop || (char) ((page[first] | 0x20) - 'a') >= 26) {
                if (closes || page[i] == '!' || page[i] == '?') {
                    i = endOfComment(i);
                    textStart = i + 1;
                }
                continue;
            }
            i = first;
            if (needsRole && i + 1 < stop && !TagRole.mayMatter(page[i], page[i + 1], closes)) {
                do {
                    i++;
                } while (i < stop && CLASSES[page[i] & 0xff] <= EQUALS_SIGN);
                i = i < stop && page[i] == '>' ? i : skipAttributes(i);
                continue;
            }
            long key = 0;
            for (; i < stop && CLASSES[page[i] & 0xff] <= EQUALS_SIGN; i++) {
                key = key * 131 + LOWER[page[i] & 0xff];
            }
            Tag known = TagRole.find(key);
            if (known == null && needsRole) {
                i = skipAttributes(i);
                continue;
            }
            textEnd = open;
            isEndTag = closes;
            name = key;
            tag = known;
            at = readAttributes(i) + 1;
            return at <= stop;
        }
        at = stop;
        textEnd = stop;
        return false;
    }

    /** Returns where a tag ends. Attributes in the usual form, {@code name="value"}, are passed quickly. */
    private int skipAttributes(int from) throws Unsure {
        byte[] page = bytes;
        int i = from;
        while (i < end && page[i] == ' ') {
            int nameEnd = i + 1;
            while (nameEnd < end && CLASSES[page[nameEnd] & 0xff] == 0) {
                nameEnd++;
            }
            if (nameEnd == i + 1 || nameEnd + 1 >= end || page[nameEnd] != '=' || page[nameEnd + 1] != '"') {
                break;
            }
            i = find('"', nameEnd + 2) + 1;
        }
        return i < end && page[i] == '>' ? i : readAttributes(i);
    }

    /** Adds the bytes that {@link #textBytesBefore} counts to a hash. */
    long hashTextBefore(long hash) {
        long sum = hash;
        for (int i = textStart; i < textEnd; i++) {
            sum = is(i, BLANK) ? sum : sum * 1_000_003 + bytes[i];
        }
        return sum;
    }

    /** Passes on the text that {@link #textBytesBefore} counts, with its blanks. */
    void readTextBefore(TextScanner reader) {
        reader.text(bytes, textStart, textEnd);
    }

    /** Returns a hash of the bytes from a place up to the present one. */
    long hashSince(int start) {
        return Hashing.xxh3_64().hashBytesToLong(bytes, start, at - start);
    }

    /** Counts the bytes that are not blank between the last tag or comment and the current tag, or the end. */
    int textBytesBefore() {
        int count = 0;
        for (int i = textStart; i < textEnd; i++) {
            count += is(i, BLANK) ? 0 : 1;
        }
        return count;
    }

    @Override
    public @Nullable String get(String attribute) {
        int span = spanOf(attribute);
        return span < 0 ? null : decode(spans[span + 2], spans[span + 3], true);
    }

    /** Adds an anchor's target to a list, unless the anchor needs a closer look: then it returns false. */
    boolean addPlainAnchor(References references) {
        int span = spanOf("href");
        if (span < 0 || !isAsciiAsUsual || spanOf("rel") >= 0) {
            return false;
        }
        int start = spans[span + 2];
        int stop = spans[span + 3];
        boolean isPlain = stop - start <= LONGEST_VALUE && endOfPlain(start, stop) == stop;
        if (isPlain) {
            references.add(bytes, start, stop);
        }
        return isPlain;
    }

    private int endOfPlain(int start, int stop) {
        int plain = start;
        while (plain < stop && bytes[plain] > 0 && bytes[plain] != '&') {
            plain++;
        }
        return plain;
    }

    /** Returns a short attribute's bytes as text, with no character reference decoded, or else null. */
    @Nullable
    String getAsWritten(String attribute) {
        int span = spanOf(attribute);
        int length = span < 0 ? Integer.MAX_VALUE : spans[span + 3] - spans[span + 2];
        return length < 40 ? new String(bytes, spans[span + 2], length, StandardCharsets.ISO_8859_1) : null;
    }

    boolean hasAttributes() {
        return spanCount > 0;
    }

    boolean has(String attribute) {
        return spanOf(attribute) >= 0;
    }

    /** Returns whether an attribute may hold CSS's {@code url(}, {@code image-set(} or {@code @import}. */
    boolean mayNameAFile(String attribute) {
        int span = spanOf(attribute);
        for (int i = span < 0 ? 0 : spans[span + 2]; span >= 0 && i < spans[span + 3]; i++) {
            boolean opens = bytes[i] == '(' && (isAt(i - 3, "url") || isAt(i - 3, "set"));
            if (opens || bytes[i] == '&' || bytes[i] == '@') {
                return true;
            }
        }
        return false;
    }

    /** Passes on each name, in lower case, with its value. A name may come twice. */
    void forEachAttribute(BiConsumer<String, String> visitor) {
        for (int i = 0; i < spanCount; i += 4) {
            String attribute = new String(bytes, spans[i], spans[i + 1] - spans[i], charset);
            visitor.accept(attribute.toLowerCase(Locale.ROOT), decode(spans[i + 2], spans[i + 3], true));
        }
    }

    /** Returns the current start tag's name in lower case. */
    String nameAsText() {
        int start = textEnd + 1;
        return new String(bytes, start, skipUntil(start, BLANK | SLASH | CLOSE) - start, charset)
                .toLowerCase(Locale.ROOT);
    }

    /** Returns the line on which the current tag starts, from 1. It must not be asked about an earlier tag afterwards. */
    int line() {
        for (; nextLineFeed < textEnd; line++) {
            nextLineFeed = find('\n', nextLineFeed + 1);
        }
        return line;
    }

    private int spanOf(String attribute) {
        for (int i = 0; i < spanCount; i += 4) {
            if (spans[i + 1] - spans[i] == attribute.length() && isAt(spans[i], attribute)) {
                return i;
            }
        }
        return -1;
    }

    /** Moves to the end tag of an element that holds only text, and returns where that text began. */
    int skipText(String element) throws Unsure {
        int start = at;
        boolean script = element.equals("script");
        boolean commented = false;
        for (at = find('<', at); at < end; at = find('<', at + 1)) {
            if (isAt(at, "</") && isTagAt(at + 2, element)) {
                return start;
            }
            commented |= script && isAt(at, "<!--");
            if (commented && isTagAt(at + 1, element)) {
                throw new Unsure("a script within a script's comment");
            }
        }
        throw new Unsure("a text element without end");
    }

    /** Moves to the end tag if the current tag starts an element that holds only text. */
    void skipIfOnlyText() throws Unsure {
        if (tag != null
                && !isEndTag
                && !isSelfClosing
                && (tag.role() == TagRole.TEXT_ONLY || tag.role() == TagRole.TITLE)) {
            skipText(tag.name());
        }
    }

    /** Returns the place after the current tag. */
    int position() {
        return at;
    }

    void moveTo(int position) {
        at = position;
    }

    /** Returns the text that {@link #textBytesBefore} counts, with its blanks. */
    String textBefore() {
        return decode(textStart, textEnd, false);
    }

    /** The same, but only its first few hundred bytes after any blanks. */
    String startOfTextBefore() {
        int start = Math.max(textStart, skipBlanks(textStart) - 1);
        return start >= textEnd ? "" : decode(start, Math.min(textEnd, start + 1000), false);
    }

    /** Returns the text of a script or a style, in which nothing is a character reference. */
    String rawTextSince(int start) {
        return new String(bytes, start, at - start, charset);
    }

    String textSince(int start) {
        return decode(start, at, false);
    }

    /** Returns whether only plain text comes before an element's end tag. */
    boolean holdsOnlyText(String element) {
        int next = find('<', at);
        return isAt(next, "</") && isTagAt(next + 2, element);
    }

    /** Notes where a tag's attributes are, and returns where it ends. */
    private int readAttributes(int from) throws Unsure {
        int i = from;
        spanCount = 0;
        isSelfClosing = false;
        while (i < end && bytes[i] != '>') {
            isSelfClosing = bytes[i] == '/';
            i = is(i, BLANK | SLASH) ? i + 1 : readAttribute(i);
        }
        return i;
    }

    private int readAttribute(int start) throws Unsure {
        int nameEnd = skipUntil(start, BLANK | SLASH | CLOSE | EQUALS_SIGN | ODD);
        if (nameEnd == start || spanCount == spans.length) {
            throw new Unsure("an odd attribute");
        }
        int i = skipBlanks(nameEnd);
        int valueStart = i;
        int valueEnd = i;
        if (i < end && bytes[i] == '=') {
            valueStart = skipBlanks(i + 1);
            if (valueStart < end && (bytes[valueStart] == '"' || bytes[valueStart] == '\'')) {
                valueEnd = find(bytes[valueStart], ++valueStart);
                i = valueEnd + 1;
            } else {
                valueEnd = skipUntil(valueStart, BLANK | CLOSE);
                i = valueEnd;
            }
        }
        spans[spanCount++] = start;
        spans[spanCount++] = nameEnd;
        spans[spanCount++] = valueStart;
        spans[spanCount++] = valueEnd;
        return i;
    }

    /** Also for a doctype, and for what else HTML takes for a comment. */
    private int endOfComment(int start) throws Unsure {
        int close = find('>', start);
        if (isAt(start, "!--")) {
            while (close < end && !isAt(close - 2, "--") && !(close - start > 5 && isAt(close - 3, "--!"))) {
                close = find('>', close + 1);
            }
        } else if (isAt(start, "![cdata[") && !isAt(close - 2, "]]")) {
            throw new Unsure("markup in a CDATA section");
        }
        return close;
    }

    private String decode(int start, int stop, boolean inAttribute) {
        int length = Math.min(stop - start, LONGEST_VALUE);
        if (endOfPlain(start, stop) == stop && isAsciiAsUsual) {
            return new String(bytes, start, length, StandardCharsets.ISO_8859_1);
        }
        String text = new String(bytes, start, length, charset);
        int ampersand = text.indexOf('&');
        while (ampersand >= 0 && text.startsWith("&amp;", ampersand)) {
            ampersand = text.indexOf('&', ampersand + 1);
        }
        return (ampersand < 0 ? text.replace("&amp;", "&") : Parser.unescapeEntities(text, inAttribute))
                .replace('\0', '\ufffd');
    }

    /** Returns where a byte comes next, or the end. It looks at eight bytes at a time. */
    private int find(int wanted, int from) {
        int i = from;
        for (long pattern = wanted * ONES; i + Long.BYTES <= end; i += Long.BYTES) {
            long differences = (long) EIGHT_BYTES.get(bytes, i) ^ pattern;
            // The lowest bit that this sets is the top one of the first byte that is zero.
            long zeros = (differences - ONES) & ~differences & (ONES << 7);
            if (zeros != 0) {
                return i + (Long.numberOfTrailingZeros(zeros) >>> 3);
            }
        }
        while (i < end && bytes[i] != wanted) {
            i++;
        }
        return i;
    }

    private int skipUntil(int from, int classes) {
        int i = from;
        while (i < end && !is(i, classes)) {
            i++;
        }
        return i;
    }

    private int skipBlanks(int from) {
        int i = from;
        while (i < end && is(i, BLANK)) {
            i++;
        }
        return i;
    }

    private boolean isTagAt(int index, String element) {
        int after = index + element.length();
        return after < end && isAt(index, element) && is(after, BLANK | SLASH | CLOSE);
    }

    private boolean isAt(int index, String lowerCase) {
        if (index + lowerCase.length() > end) {
            return false;
        }
        for (int i = 0; i < lowerCase.length(); i++) {
            if (LOWER[bytes[index + i] & 0xff] != lowerCase.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private boolean is(int index, int classes) {
        return (CLASSES[bytes[index] & 0xff] & classes) != 0;
    }
}
