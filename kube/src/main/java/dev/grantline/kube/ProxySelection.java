package dev.grantline.kube;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import io.fabric8.kubernetes.client.Config;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a proxy as kubectl does. fabric8 ignores an {@code http://} proxy-url for an https
 * server, ignores the environment when it is given a file, and otherwise proxies even loopback.
 */
final class ProxySelection {
  private ProxySelection() {}

  static void choose(Config config, @Nullable String proxyUrl, Map<String, String> environment) {
    URI server = URI.create(config.getMasterUrl());
    String proxy = Strings.nullToEmpty(proxyUrl);
    String exceptions = "";
    if (proxy.isEmpty() && !isLoopback(requireNonNullElse(server.getHost(), ""))) {
      exceptions = variable(environment, "no_proxy");
      proxy = exceptions.equals("*") ? "" : variable(environment, server.getScheme() + "_proxy");
    }
    config.setHttpProxy(Strings.emptyToNull(proxy));
    config.setHttpsProxy(Strings.emptyToNull(proxy));
    config.setNoProxy(
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToStream(exceptions)
            .toArray(String[]::new));
  }

  private static String variable(Map<String, String> environment, String name) {
    String upper = environment.getOrDefault(name.toUpperCase(Locale.ROOT), "");
    return upper.isEmpty() ? environment.getOrDefault(name, "") : upper;
  }

  private static boolean isLoopback(String host) {
    return host.equals("localhost")
        || (InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress());
  }
}
