package dev.grantline.audit.api;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import dev.grantline.audit.Refusal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rejects requests from other machines. It applies to a server that has no sign-in. */
final class LoopbackOnlyGuard {
  private static final Pattern HOST = Pattern.compile("(\\[[0-9a-f:]+]|[a-z0-9.]+)(:\\d{1,5})?");

  private LoopbackOnlyGuard() {}

  /**
   * Checks both addresses, since a mesh's sidecar forwards remote callers from a loopback address.
   * Checks the Host header, since a web page can make its own name resolve to loopback.
   */
  static void require(String remoteAddress, String localAddress, @Nullable String host) {
    if (!isLoopback(remoteAddress) || !isLoopback(localAddress)) {
      throw Refusal.forbidden(
          "Without sign-in, the API and the page answer only on loopback. Forward a port, or start Grantline with --auth kubernetes.");
    }
    Matcher parts = HOST.matcher(Ascii.toLowerCase(Strings.nullToEmpty(host)));
    if (!parts.matches() || !(parts.group(1).equals("localhost") || isLoopback(parts.group(1)))) {
      throw Refusal.forbidden(
          "Without sign-in, the Host header must be localhost or a loopback address. For another name, start Grantline with --auth kubernetes.");
    }
  }

  /** Takes literals only, and looks no name up. */
  static boolean isLoopback(String address) {
    String bare = CharMatcher.anyOf("[]").trimFrom(address);
    return InetAddresses.isInetAddress(bare) && InetAddresses.forString(bare).isLoopbackAddress();
  }
}
