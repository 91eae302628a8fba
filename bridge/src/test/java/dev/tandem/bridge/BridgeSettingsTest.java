package dev.tandem.bridge;

import static dev.tandem.bridge.Parties.leader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tandem.bridge.link.LinkSettings;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings are only built here: nothing is dialled, bound or looked up. */
class BridgeSettingsTest {
  @ParameterizedTest
  @ValueSource(strings = {"localhost:1", "LOCALHOST:65535", "127.0.0.1:80", "[::1]:80"})
  void acceptsLoopbackWithoutTls(String address) {
    assertThat(LinkSettings.of(leader().localAddress(address).build()).localAddress().orElseThrow())
        .hasToString(address);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.0.0.0:1", "[::]:1", "192.0.2.1:1", "127.0.0.1.invalid:1"})
  void refusesOtherAddressesUnlessInsecure(String address) {
    assertThatIllegalArgumentException()
        .isThrownBy(leader().peerAddress(address)::build)
        .withMessageContainingAll("--peer-addr", "--tls-cert", "--insecure");
    assertThatIllegalArgumentException()
        .isThrownBy(leader().localAddress(address)::build)
        .withMessageContaining("--local-addr");
    assertThat(LinkSettings.of(leader().peerAddress(address).insecure(true).build()).peerAddress())
        .isPresent();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "localhost", ":80", "localhost:0", "localhost:65536", "::1:80"})
  void namesTheFlagOfAMalformedAddress(String address) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> leader().localAddress(address))
        .withMessageStartingWith("--local-addr");
  }

  @Test
  void refusesValuesPastTheirLimits() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> leader().peerTimeout(Duration.ZERO))
        .withMessageContaining("--peer-timeout");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> leader().applicationId("x".repeat(257)))
        .withMessageContainingAll("--application-id", "257", "256");
    assertThatIllegalArgumentException()
        .isThrownBy(leader().share("--big", "x".repeat(70_000))::build)
        .withMessageContainingAll("--big", "65536");
  }
}
