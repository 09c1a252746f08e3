package dev.bloomcrawl.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only judges addresses; nothing here connects. */
class AddressGuardTest {
    @ParameterizedTest
    @CsvSource({
        "PUBLIC_ONLY, 203.0.113.7 172.15.255.255 172.32.0.0 100.63.255.255 169.253.0.1 2001:db8::1 64:ff9b::cb00:7107",
        "PRIVATE_TOO, 127.0.0.1 127.255.0.9 0.0.0.0 10.1.2.3 172.16.0.0 172.31.255.255 192.168.0.1 100.64.0.1 224.0.0.1",
        "PRIVATE_TOO, ::1 :: fc00::1 fd12::1 fec0::1 ff02::1 ::7f00:1 64:ff9b::a00:1 2002:c0a8:1::",
        "ANY, 169.254.0.1 169.254.255.254 fe80::1 febf::1 64:ff9b::a9fe:1 2002:a9fe:1::"
    })
    void eachAddressNeedsAtLeastThisLeave(AddressGuard least, String literals) throws UnknownHostException {
        for (String literal : literals.split(" ", -1)) {
            for (InetAddress address : withMappedTwin(InetAddress.getAllByName(literal)[0])) {
                List<AddressGuard> allowing = Arrays.stream(AddressGuard.values())
                        .filter(guard -> catchThrowable(() -> guard.check(address)) == null)
                        .toList();
                assertThat(allowing).as("%s", address).startsWith(least).endsWith(AddressGuard.ANY);
            }
        }
    }

    private static List<InetAddress> withMappedTwin(InetAddress address) throws UnknownHostException {
        List<InetAddress> forms = new ArrayList<>(List.of(address));
        if (address.getAddress().length == 4) {
            byte[] mapped = ByteBuffer.allocate(16)
                    .putInt(8, 0xffff)
                    .put(12, address.getAddress())
                    .array();
            forms.add(Inet6Address.getByAddress(null, mapped, 0));
        }
        return forms;
    }
}
