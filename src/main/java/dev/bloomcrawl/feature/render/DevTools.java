package dev.bloomcrawl.feature.render;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** A connection to a browser: it sends commands, and passes on their replies and the tabs' events. Thread-safe. */
final class DevTools {
    /** Sends one whole message. Only one thread calls it at a time. */
    interface Wire {
        void send(Message message) throws IOException;
    }

    /** Gets one tab's events, on the thread that reads the connection. So it must not wait. */
    interface Listener {
        void on(String method, Message params);

        void disconnected();
    }

    /** A page can make the browser send a message of any size. A larger one than this is dropped. */
    static final int LARGEST_MESSAGE = 24 << 20;

    private static final Pattern REPLY_START = Pattern.compile("\\{\"id\":(\\d{1,18})");

    private record Pending(String session, CompletableFuture<Message> reply) {}

    private final Map<Long, Pending> pending = new ConcurrentHashMap<>();
    private final Map<String, Listener> listeners = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();
    private final ReentrantLock sending = new ReentrantLock();
    private volatile @Nullable Wire wire;
    private volatile boolean closed;

    void connect(Wire connected) {
        wire = connected;
    }

    boolean isClosed() {
        return closed;
    }

    /** Sends a command to a tab's session, or to the browser if that is empty. The reply fails with a {@link RenderException}. */
    CompletableFuture<Message> call(String session, String method, Message params) {
        long id = lastId.incrementAndGet();
        CompletableFuture<Message> reply = new CompletableFuture<>();
        pending.put(id, new Pending(session, reply));
        Message command = Message.of("id", id, "method", method, "params", params);
        if (!session.isEmpty()) {
            command.members().put("sessionId", session);
        }
        sending.lock();
        try {
            Objects.requireNonNull(wire).send(command);
        } catch (IOException | JacksonException e) {
            disconnected();
        } finally {
            sending.unlock();
        }
        if (closed) {
            disconnected();
        }
        return reply;
    }

    void listen(String session, Listener listener) {
        listeners.put(session, listener);
    }

    /** Drops a session that has ended, and the commands that it will never answer. */
    void forget(String session) {
        listeners.remove(session);
        pending.values().removeIf(command -> command.session().equals(session));
    }

    void received(Message message) {
        Pending command = pending.remove(message.number("id"));
        if (command != null && message.has("error")) {
            command.reply()
                    .completeExceptionally(new RenderException(
                            "the browser failed: " + message.object("error").text("message")));
        } else if (command != null) {
            command.reply().complete(message.object("result"));
        } else if (message.has("method")) {
            Listener listener = listeners.get(message.text("sessionId"));
            if (listener != null) {
                listener.on(message.text("method"), message.object("params"));
            }
        }
    }

    /** Fails the command whose reply was too large to read, given the start of that message. */
    void dropped(CharSequence start) {
        Matcher id = REPLY_START.matcher(start);
        Pending command = id.lookingAt() ? pending.remove(Long.parseLong(id.group(1))) : null;
        if (command != null) {
            command.reply().completeExceptionally(new RenderException("the browser's reply was too large"));
        }
    }

    void disconnected() {
        closed = true;
        pending.values()
                .forEach(command -> command.reply()
                        .completeExceptionally(
                                new RenderException("the browser died", RenderException.Kind.BROWSER_DIED)));
        pending.clear();
        listeners.values().forEach(Listener::disconnected);
    }
}
