package dev.bloomcrawl.fetch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.system.MemoryPlan;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BodyTest {
    @TempDir
    Path scratch;

    @Test
    void aBufferIsUsedAgainOnlyIfNothingCanStillReadIt() throws IOException {
        BodySpace space = new BodySpace(scratch, new MemoryPlan(1L << 30, 1));
        ByteBuffer borrowed;
        ByteBuffer loaded;
        InputStream opened;
        try (Body body = filled(space, "first", 99)) {
            borrowed = body.borrow(99, body.memory());
            opened = body.open();
        }
        try (Body body = filled(space, "second", 99)) {
            loaded = body.load(99);
        }
        try (Body body = filled(space, "the third", 3)) {
            assertThat(body.isCut()).isTrue();
            assertThat(body.start()).asString(US_ASCII).isEqualTo("the");
        }

        assertThat(US_ASCII.decode(borrowed).toString()).isEqualTo("secon");
        assertThat(US_ASCII.decode(loaded).toString()).isEqualTo("second");
        assertThat(opened).hasContent("first");
    }

    private static Body filled(BodySpace space, String text, int limit) throws IOException {
        Body body = new Body(space);
        body.fillBuffer(new ByteArrayInputStream(text.getBytes(US_ASCII)), -1, limit);
        return body;
    }
}
