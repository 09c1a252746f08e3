package dev.bloomcrawl.fetch;

import dev.bloomcrawl.fetch.Failure.Stage;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.util.Objects;
import okhttp3.Call;
import okhttp3.Connection;
import okhttp3.EventListener;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Follows one OkHttp call, to know how far it came when it fails, and what was really sent. */
final class CallProgress extends EventListener {
    /** It opened a connection, and did not reuse one. */
    volatile boolean connected;

    Stage stage = Stage.CONNECTING;

    @Nullable
    Response received;

    private final FetchRequest.Listener listener;
    private final byte @Nullable [] body;
    private final boolean isDirect;
    private @Nullable Request sent;
    private @Nullable InetAddress address;

    CallProgress(FetchRequest.Listener listener, byte @Nullable [] body, boolean isDirect) {
        this.isDirect = isDirect;
        this.listener = listener;
        this.body = body;
    }

    Exchange exchangeOf(Call call, Response response, int status) {
        return new Exchange(Objects.requireNonNullElse(sent, call.request()), body, response, status, address);
    }

    @Override
    public void connectStart(Call call, InetSocketAddress address, Proxy proxy) {
        connected = true;
    }

    @Override
    public void connectionAcquired(Call call, Connection connection) {
        address = isDirect ? connection.route().socketAddress().getAddress() : null;
    }

    @Override
    public void requestHeadersStart(Call call) {
        stage = connected ? Stage.WAITING : Stage.WAITING_ON_OLD_CONNECTION;
        listener.sending();
    }

    @Override
    public void requestHeadersEnd(Call call, Request request) {
        sent = request;
    }

    @Override
    public void responseHeadersEnd(Call call, Response response) {
        received = response;
    }
}
