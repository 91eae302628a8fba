package dev.tandem.master.cluster;

import dev.tandem.bridge.rpc.Method;
import dev.tandem.bridge.rpc.RpcException;
import dev.tandem.proto.ClusterWire.Block;
import dev.tandem.proto.ClusterWire.BlockRequest;
import dev.tandem.proto.ClusterWire.Brief;
import dev.tandem.proto.ClusterWire.BriefRequest;
import dev.tandem.proto.ClusterWire.CheckIn;
import dev.tandem.proto.ClusterWire.Pairing;
import dev.tandem.proto.ClusterWire.Standing;
import dev.tandem.proto.ClusterWire.Work;
import dev.tandem.proto.ClusterWire.WorkRequest;
import dev.tandem.proto.NeuralWire.Done;

/** What a master answers. */
public final class MasterMethods {
  static final String SERVICE = "tandem.Master";

  public static final Method<CheckIn, Standing> CHECK_IN =
      new Method<>(SERVICE, "CheckIn", CheckIn.getDefaultInstance(), Standing.getDefaultInstance());
  static final Method<BriefRequest, Brief> BRIEF =
      new Method<>(SERVICE, "Brief", BriefRequest.getDefaultInstance(), Brief.getDefaultInstance());
  public static final Method<BlockRequest, Block> BLOCK =
      new Method<>(SERVICE, "Block", BlockRequest.getDefaultInstance(), Block.getDefaultInstance());
  public static final Method<Pairing, Pairing> PAIR =
      new Method<>(SERVICE, "Pair", Pairing.getDefaultInstance(), Pairing.getDefaultInstance());
  public static final Method<Pairing, Done> PART =
      new Method<>(SERVICE, "Part", Pairing.getDefaultInstance(), Done.getDefaultInstance());
  public static final Method<WorkRequest, Work> WORK =
      new Method<>(SERVICE, "Work", WorkRequest.getDefaultInstance(), Work.getDefaultInstance());

  private MasterMethods() {}

  static RpcException stale(String what) {
    return new RpcException(RpcException.Kind.STALE, "The master has ended " + what + ".");
  }
}
