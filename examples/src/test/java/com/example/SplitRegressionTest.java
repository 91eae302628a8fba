package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tandem.bridge.BridgeSettings;
import dev.tandem.bridge.Role;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SplitRegressionTest {
  @Test
  @Timeout(120)
  void eachPartyFindsItsOwnWeight() throws Exception {
    String address;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + free.getLocalPort();
    }
    BridgeSettings leader = BridgeSettings.builder(Role.LEADER).localAddress(address).build();
    BridgeSettings follower = BridgeSettings.builder(Role.FOLLOWER).peerAddress(address).build();
    double[] income = {1, -2, 0, 3};
    double[] visits = {2, 1, -1, 1};
    double[] labels = {-4, -7, 3, 3}; // 2 × income - 3 × visits

    CompletableFuture<Double> following =
        CompletableFuture.supplyAsync(() -> SplitRegression.follow(follower, visits));

    assertEquals(2, SplitRegression.lead(leader, income, labels), 1e-6);
    assertEquals(-3, following.get(), 1e-6);
  }
}
