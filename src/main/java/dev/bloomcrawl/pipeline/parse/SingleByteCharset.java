package dev.bloomcrawl.pipeline.parse;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;

/** The web's single-byte encodings that Java lacks. */
final class SingleByteCharset extends Charset {
    /** The characters of the bytes from 0xA1 on. */
    private static final String LATIN_6 =
            "ĄĒĢĪĨĶ§ĻĐŠŦŽ\u00adŪŊ°ąēģīĩķ·ļđšŧž―ūŋĀÁÂÃÄÅÆĮČÉĘËĖÍÎÏÐ" + "ŅŌÓÔÕÖŨØŲÚÛÜÝÞßāáâãäåæįčéęëėíîïðņōóôõöũøųúûüýþĸ";

    private static final String LATIN_8 =
            "Ḃḃ£ĊċḊ§Ẁ©ẂḋỲ\u00ad®ŸḞḟĠġṀṁ¶ṖẁṗẃṠỳẄẅṡÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏŴ" + "ÑÒÓÔÕÖṪØÙÚÛÜÝŶßàáâãäåæçèéêëìíîïŵñòóôõöṫøùúûüýŷÿ";

    private final String characters;

    SingleByteCharset(String name) {
        super(name, null);
        StringBuilder table = new StringBuilder();
        for (int b = 0; b < 256; b++) {
            table.append(
                    switch (name) {
                        case "ISO-8859-10" -> b < 0xa1 ? (char) b : LATIN_6.charAt(b - 0xa1);
                        case "ISO-8859-14" -> b < 0xa1 ? (char) b : LATIN_8.charAt(b - 0xa1);
                        case "x-user-defined" -> (char) (b < 0x80 ? b : 0xf700 + b);
                        // "replacement" stands for encodings that browsers refuse to read.
                        default -> '\ufffd';
                    });
        }
        characters = table.toString();
    }

    @Override
    public boolean contains(Charset other) {
        return equals(other);
    }

    @Override
    public CharsetDecoder newDecoder() {
        return new CharsetDecoder(this, 1, 1) {
            @Override
            protected CoderResult decodeLoop(ByteBuffer in, CharBuffer out) {
                while (in.hasRemaining() && out.hasRemaining()) {
                    out.put(characters.charAt(in.get() & 0xff));
                }
                return in.hasRemaining() ? CoderResult.OVERFLOW : CoderResult.UNDERFLOW;
            }
        };
    }

    @Override
    public CharsetEncoder newEncoder() {
        return new CharsetEncoder(this, 1, 1) {
            @Override
            protected CoderResult encodeLoop(CharBuffer in, ByteBuffer out) {
                while (in.hasRemaining() && out.hasRemaining()) {
                    int b = characters.indexOf(in.get(in.position()));
                    if (b < 0) {
                        return CoderResult.unmappableForLength(1);
                    }
                    in.get();
                    out.put((byte) b);
                }
                return in.hasRemaining() ? CoderResult.OVERFLOW : CoderResult.UNDERFLOW;
            }
        };
    }
}
