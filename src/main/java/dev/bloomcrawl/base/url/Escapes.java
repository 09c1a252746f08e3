package dev.bloomcrawl.base.url;

import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Percent-encoding. */
public final class Escapes {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private Escapes() {}

    static void append(StringBuilder out, int octet) {
        out.append('%').append(HEX.toHighHexDigit(octet)).append(HEX.toLowHexDigit(octet));
    }

    /** Returns the octet that the escape at {@code index} stands for, or -1 if there is no escape there. */
    static int octetAt(String text, int index) {
        boolean escape = text.charAt(index) == '%'
                && index + 2 < text.length()
                && HexFormat.isHexDigit(text.charAt(index + 1))
                && HexFormat.isHexDigit(text.charAt(index + 2));
        return escape ? HexFormat.fromHexDigits(text, index + 1, index + 3) : -1;
    }

    public static String decode(String text) {
        return decode(text, StandardCharsets.UTF_8);
    }

    public static String decode(String text, Charset charset) {
        String octets = new String(text.getBytes(charset), StandardCharsets.ISO_8859_1);
        ByteArrayOutputStream decoded = new ByteArrayOutputStream();
        for (int i = 0; i < octets.length(); ) {
            int octet = octetAt(octets, i);
            decoded.write(octet < 0 ? octets.charAt(i) : octet);
            i += octet < 0 ? 1 : 3;
        }
        return decoded.toString(charset);
    }

    /** Returns a table of the ASCII letters and digits and the given characters. */
    static boolean[] alphanumericsAnd(String others) {
        boolean[] table = new boolean[128];
        for (char c = 0; c < table.length; c++) {
            table[c] = Character.isLetterOrDigit(c) || others.indexOf(c) >= 0;
        }
        return table;
    }
}
