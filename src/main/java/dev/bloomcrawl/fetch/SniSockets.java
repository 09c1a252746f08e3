package dev.bloomcrawl.fetch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.bloomcrawl.base.url.Hosts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.StandardConstants;

/**
 * TLS sockets that name the server for every host name. The JDK leaves the name out if it has no dot or has an
 * underscore, and a server with many names then shows the wrong certificate.
 */
final class SniSockets extends SSLSocketFactory {
    private static final class AnyHostName extends SNIServerName {
        AnyHostName(String host) {
            super(StandardConstants.SNI_HOST_NAME, host.getBytes(US_ASCII));
        }
    }

    private final SSLSocketFactory standard;

    SniSockets(SSLSocketFactory standard) {
        this.standard = standard;
    }

    @Override
    public Socket createSocket(Socket connected, String host, int port, boolean autoClose) throws IOException {
        SSLSocket socket = (SSLSocket) standard.createSocket(connected, host, port, autoClose);
        String name = host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
        SSLParameters parameters = socket.getSSLParameters();
        List<SNIServerName> chosen = parameters.getServerNames();
        if ((chosen == null || chosen.isEmpty()) && !name.contains(":") && !Hosts.isAddress(name)) {
            parameters.setServerNames(List.of(new AnyHostName(name)));
            socket.setSSLParameters(parameters);
        }
        return socket;
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return standard.getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return standard.getSupportedCipherSuites();
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw GuardedSockets.unguarded();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw GuardedSockets.unguarded();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw GuardedSockets.unguarded();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw GuardedSockets.unguarded();
    }
}
