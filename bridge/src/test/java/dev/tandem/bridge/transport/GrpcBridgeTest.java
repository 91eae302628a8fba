package dev.tandem.bridge.transport;

import dev.tandem.bridge.Bridge;
import dev.tandem.bridge.BridgeContract;
import dev.tandem.bridge.BridgeSettings;
import dev.tandem.bridge.Parties;
import dev.tandem.bridge.Ports;
import java.util.List;

class GrpcBridgeTest extends BridgeContract {
  @Override
  protected List<Bridge> pair(BridgeSettings.Builder leader, BridgeSettings.Builder follower) {
    String address = Parties.loopback(Ports.free());
    return Parties.connect(leader.localAddress(address), follower.peerAddress(address));
  }
}
