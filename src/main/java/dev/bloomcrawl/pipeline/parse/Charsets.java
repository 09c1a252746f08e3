package dev.bloomcrawl.pipeline.parse;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a page's encoding, from each of the places where it can be declared. */
public final class Charsets {
    private static final Pattern PARAMETER =
            Pattern.compile("charset\\s*+=\\s*+[\"']?([^\\s;,\"']++)", Pattern.CASE_INSENSITIVE);
    private static final Pattern XML_DECLARATION =
            Pattern.compile("<\\?xml[^>]*?encoding\\s*=\\s*[\"']([^\"'>]+)[\"']");

    private Charsets() {}

    static @Nullable Encoding fromBom(ByteBuffer body) {
        if (body.limit() >= 3 && body.getShort(0) == (short) 0xefbb && body.get(2) == (byte) 0xbf) {
            return Encoding.UTF_8;
        }
        int first = body.limit() >= 2 ? body.getShort(0) & 0xffff : 0;
        return first == 0xfeff ? Encoding.UTF_16BE : first == 0xfffe ? Encoding.UTF_16LE : null;
    }

    /** Reads a Content-Type header, or a meta element's copy of one. */
    static @Nullable Encoding fromContentType(@Nullable String contentType) {
        if (contentType == null || contentType.indexOf('=') < 0) {
            return null;
        }
        if (contentType.equalsIgnoreCase("text/html; charset=utf-8")) {
            return Encoding.UTF_8;
        }
        Matcher parameter = PARAMETER.matcher(contentType);
        return parameter.find() ? Encoding.forLabel(parameter.group(1)) : null;
    }

    static @Nullable Encoding fromXmlDeclaration(ByteBuffer body) {
        int first = body.limit() >= 4 ? body.getInt(0) : 0;
        if (first == 0x003c003f || first == 0x3c003f00) {
            return first == 0x003c003f ? Encoding.UTF_16BE : Encoding.UTF_16LE;
        }
        if (first != 0x3c3f786d) {
            return null;
        }
        String start =
                new String(body.array(), body.arrayOffset(), Math.min(body.limit(), 256), StandardCharsets.ISO_8859_1);
        Matcher declaration = XML_DECLARATION.matcher(start);
        Encoding declared = declaration.lookingAt() ? Encoding.forLabel(declaration.group(1)) : null;
        return declared == null ? null : declared.asDeclaredInside();
    }

    /** For a page that declares nothing: UTF-8 if it has such sequences and no others, else the web's default. */
    static Encoding guess(ByteBuffer body) {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer in = body.duplicate();
        CharBuffer out = CharBuffer.allocate(4096);
        long characters = 0;
        CoderResult result;
        do {
            // Never the end of input: a body may have been cut inside a character.
            result = decoder.decode(in, out.clear(), false);
            characters += out.position();
        } while (result.isOverflow());
        return result.isError() || characters == in.position() ? Encoding.WINDOWS_1252 : Encoding.UTF_8;
    }

    /** Returns a body that is not HTML as text, in the encoding that a browser would take. */
    public static String textOf(ByteBuffer body, @Nullable String contentType) {
        Encoding marked = fromBom(body);
        Encoding declared = marked != null ? marked : fromContentType(contentType);
        String text = (declared != null ? declared : guess(body))
                .charset()
                .decode(body.duplicate())
                .toString();
        return marked == null ? text : text.substring(1);
    }

    /** Returns the start of a body as text, without its byte order mark, well enough to see what it is. */
    static String preview(byte[] start) {
        Encoding marked = fromBom(ByteBuffer.wrap(start));
        return marked == null
                ? new String(start, StandardCharsets.ISO_8859_1)
                : new String(start, marked.charset()).substring(1);
    }
}
