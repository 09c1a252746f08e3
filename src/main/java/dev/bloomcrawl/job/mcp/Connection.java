package dev.bloomcrawl.job.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.output.ProxyOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The two streams between a client and the SDK, which has two faults here. It stops reading for good at a line that is no message,
 * so such lines are passed over. And at the input's end it drops the answers that it has not written yet, so the end is kept from it
 * until they are out.
 */
final class Connection {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    /** A call is done before the next line is read, so this is only for writing. It bounds the wait for a request that gets no answer. */
    private static final int LAST_ANSWERS_SECONDS = 5;

    private final BufferedReader lines;
    private final OutputStream out;
    private final Semaphore answers = new Semaphore(0);
    private final CountDownLatch ended = new CountDownLatch(1);
    private int requests;

    Connection(InputStream in, OutputStream out) {
        this.lines = new BufferedReader(new InputStreamReader(in, UTF_8));
        this.out = out;
    }

    InputStream input() {
        return new InputStream() {
            private ByteArrayInputStream line = new ByteArrayInputStream(new byte[0]);

            @Override
            public int read(byte[] bytes, int offset, int length) {
                return next().read(bytes, offset, length);
            }

            @Override
            public int read() {
                return next().read();
            }

            private ByteArrayInputStream next() {
                line = line.available() > 0
                        ? line
                        : new ByteArrayInputStream(nextMessage().getBytes(UTF_8));
                return line;
            }
        };
    }

    /** The SDK flushes once after each message. */
    OutputStream output() {
        return new ProxyOutputStream(out) {
            @Override
            public void flush() throws IOException {
                super.flush();
                answers.release();
            }
        };
    }

    void awaitEnd() throws InterruptedException {
        ended.await();
    }

    /** Returns the empty string at the end. */
    private String nextMessage() {
        try {
            for (String line; (line = lines.readLine()) != null; ) {
                if (admit(line)) {
                    return line + "\n";
                }
            }
            if (!answers.tryAcquire(requests, LAST_ANSWERS_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("the input has ended, and some requests got no answer");
            }
        } catch (IOException e) {
            LOG.warn("cannot read the input: {}", e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        requests = 0;
        ended.countDown();
        return "";
    }

    /** Returns whether the SDK is to get a line, and counts it if it is a request. */
    private boolean admit(String line) {
        try {
            McpSchema.JSONRPCMessage message = McpSchema.deserializeJsonRpcMessage(McpJsonDefaults.getMapper(), line);
            requests += message instanceof McpSchema.JSONRPCRequest ? 1 : 0;
            // No tool uses the client's roots, and the SDK's request for them would be counted as an answer.
            return !(message instanceof McpSchema.JSONRPCNotification notice
                    && notice.method().equals(McpSchema.METHOD_NOTIFICATION_ROOTS_LIST_CHANGED));
        } catch (IOException | RuntimeException e) {
            LOG.warn("passed over a line that is no JSON-RPC message");
            return false;
        }
    }
}
