package dev.tandem.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Runs two parties in one test. */
public final class Parties {
  private Parties() {}

  public static BridgeSettings.Builder leader() {
    return BridgeSettings.builder(Role.LEADER).connectTimeout(Duration.ofMinutes(1));
  }

  public static BridgeSettings.Builder follower() {
    return BridgeSettings.builder(Role.FOLLOWER).connectTimeout(Duration.ofMinutes(1));
  }

  public static String loopback(int port) {
    return "127.0.0.1:" + port;
  }

  public static Future<Bridge> connecting(BridgeSettings.Builder settings) {
    BridgeSettings built = settings.build();
    return inBackground(() -> Bridge.connect(built));
  }

  public static List<Bridge> connect(BridgeSettings.Builder first, BridgeSettings.Builder second) {
    Future<Bridge> one = connecting(first);
    Future<Bridge> two = connecting(second);
    return List.of(result(one), result(two));
  }

  public static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  /** Waits for the work, and throws what it threw. */
  public static <T> T result(Future<T> work) {
    try {
      return work.get(120, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw new AssertionError(e.getCause());
    } catch (InterruptedException | TimeoutException e) {
      throw new AssertionError(e);
    }
  }

  public static BridgeException failure(BridgeException.Kind kind, ThrowingCallable call) {
    Throwable thrown = catchThrowable(call);
    assertThat(thrown).isInstanceOf(BridgeException.class);
    BridgeException failure = (BridgeException) thrown;
    assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
    return failure;
  }

  /** Trades a value in each of some iterations, then terminates and closes both Bridges. */
  public static void completeJob(List<Bridge> bridges, int iterations) {
    Future<Long> first = inBackground(() -> play(bridges.get(0), iterations));
    Future<Long> second = inBackground(() -> play(bridges.get(1), iterations));
    assertThat(result(first)).isEqualTo(result(second));
  }

  private static long play(Bridge bridge, int iterations) {
    try (bridge) {
      for (int i = 0; i < iterations; i++) {
        Tensor tensor = Tensor.of(new long[] {bridge.start()});
        bridge.send("step", tensor);
        assertThat(bridge.receive("step")).isEqualTo(tensor);
        bridge.commit();
      }
      return bridge.terminate();
    }
  }
}
