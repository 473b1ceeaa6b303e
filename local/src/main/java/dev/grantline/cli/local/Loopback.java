package dev.grantline.cli.local;

import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds and checks free ports on the loopback address. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  // A port stays free until its server binds it, so the system may offer it twice.
  private static final Set<Integer> handedOut = ConcurrentHashMap.newKeySet();

  private Loopback() {}

  /** A port that nothing listens on, and that this method has not returned before. */
  public static int freePort() {
    while (true) {
      int port = probe(0);
      if (handedOut.add(port)) {
        return port;
      }
    }
  }

  public static void requireFree(int port) {
    if (port < 1 || port > 65535) {
      throw new Problem(port + " is not a port; choose one from 1 to 65535");
    }
    // Otherwise the same port could be offered for the server's second listener.
    handedOut.add(probe(port));
  }

  static String address(int port) {
    return HOST + ":" + port;
  }

  private static int probe(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddress.getAllByName(HOST)[0], port));
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new Problem(
          "cannot listen on %s (%s); stop what uses that port, or choose another"
              .formatted(address(port), e.getMessage()),
          e);
    }
  }
}
