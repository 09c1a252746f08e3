package dev.bloomcrawl.fetch;

import java.io.IOException;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * Decides which IP addresses a host may be reached at. It judges the address that is being connected to, however the
 * URL spelled it.
 */
enum AddressGuard {
    PUBLIC_ONLY,
    /** For a host that a seed names. */
    PRIVATE_TOO,
    /** With {@code scope.allow_private}. */
    ANY;

    private record Range(String hex, int bits) {
        boolean holds(byte[] address) {
            byte[] prefix = Arrays.copyOf(HexFormat.of().parseHex(hex), address.length);
            int whole = bits / 8;
            return Arrays.equals(address, 0, whole, prefix, 0, whole)
                    && (bits % 8 == 0 || ((address[whole] ^ prefix[whole]) & 0xff) >> (8 - bits % 8) == 0);
        }
    }

    /** 0/8, 10/8, 100.64/10, 127/8, 172.16/12, 192.0.0/24, 192.168/16, 198.18/15, and multicast and above. */
    private static final List<Range> PRIVATE_V4 = List.of(
            new Range("00", 8),
            new Range("0a", 8),
            new Range("6440", 10),
            new Range("7f", 8),
            new Range("ac10", 12),
            new Range("c00000", 24),
            new Range("c0a8", 16),
            new Range("c612", 15),
            new Range("e0", 3));

    /** Unique local, site-local, multicast, local NAT64 and Teredo. */
    private static final List<Range> PRIVATE_V6 = List.of(
            new Range("fc", 7),
            new Range("fec0", 10),
            new Range("ff", 8),
            new Range("0064ff9b0001", 48),
            new Range("20010000", 32));

    /** IPv6 that ends in an IPv4 address: compatible (with :: and ::1), mapped, translated and NAT64. */
    private static final List<Range> ENDS_IN_V4 = List.of(
            new Range("00", 96),
            new Range("00000000000000000000ffff", 96),
            new Range("0000000000000000ffff0000", 96),
            new Range("0064ff9b", 96));

    private static final Range SIX_TO_FOUR = new Range("2002", 16);
    private static final Range LINK_LOCAL_V4 = new Range("a9fe", 16);
    private static final Range LINK_LOCAL_V6 = new Range("fe80", 10);

    /** The guard kept a connection from being made. */
    static final class Refusal extends IOException {
        private static final long serialVersionUID = 1L;

        Refusal(InetAddress address, String kind) {
            super(address.getHostAddress() + " is " + kind + " address; set scope.allow_private to crawl it");
        }
    }

    void check(InetAddress address) throws Refusal {
        byte[] bytes = unwrap(address.getAddress());
        boolean v4 = bytes.length == 4;
        if (this != ANY && (v4 ? LINK_LOCAL_V4 : LINK_LOCAL_V6).holds(bytes)) {
            throw new Refusal(address, "a link-local");
        }
        if (this == PUBLIC_ONLY && within(v4 ? PRIVATE_V4 : PRIVATE_V6, bytes)) {
            throw new Refusal(address, "a loopback or private");
        }
    }

    private static byte[] unwrap(byte[] address) {
        if (address.length == 16 && within(ENDS_IN_V4, address)) {
            return Arrays.copyOfRange(address, 12, 16);
        }
        return address.length == 16 && SIX_TO_FOUR.holds(address) ? Arrays.copyOfRange(address, 2, 6) : address;
    }

    private static boolean within(List<Range> ranges, byte[] address) {
        return ranges.stream().anyMatch(range -> range.holds(address));
    }
}
