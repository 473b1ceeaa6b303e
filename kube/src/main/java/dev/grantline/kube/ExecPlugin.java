package dev.grantline.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.grantline.kube.internal.Subprocess;
import dev.grantline.schemas.Problem;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs a kubeconfig's credential plugin as kubectl does. fabric8 passes the arguments through a
 * shell, reads a warning on standard error as part of the answer, and takes a failure for a wish to
 * be anonymous.
 */
final class ExecPlugin {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration RENEW_AHEAD = Duration.ofSeconds(30);
  private static final Duration LIFE_IF_UNSTATED = Duration.ofMinutes(1);

  /** Plugins have caches of their own, and may repeat a token until it has expired. */
  private static final Duration SHORTEST_USE = Duration.ofSeconds(1);

  private static final int LONGEST_OUTPUT = 1 << 20;

  private final ExecConfig exec;
  private final ProcessBuilder command;
  private String token = "";
  private Instant renewAt = Instant.MIN;

  /** A command with a relative path is found from the kubeconfig that names it. */
  ExecPlugin(ExecConfig exec, Path kubeconfig, io.fabric8.kubernetes.api.model.Cluster cluster) {
    this.exec = exec;
    String program = requireNonNullElse(exec.getCommand(), "");
    List<String> words = new ArrayList<>();
    words.add(
        program.contains(File.separator) ? kubeconfig.resolveSibling(program).toString() : program);
    words.addAll(requireNonNullElse(exec.getArgs(), List.of()));
    command = new ProcessBuilder(words);
    if (exec.getEnv() != null) {
      exec.getEnv()
          .forEach(
              set ->
                  command.environment().put(set.getName(), requireNonNullElse(set.getValue(), "")));
    }
    ObjectNode info = Api.JSON.createObjectNode();
    info.put("apiVersion", exec.getApiVersion()).put("kind", "ExecCredential");
    ObjectNode spec = info.putObject("spec").put("interactive", false);
    if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
      spec.set("cluster", Api.JSON.readTree(new KubernetesSerialization().asJson(cluster)));
    }
    command.environment().put("KUBERNETES_EXEC_INFO", info.toString());
  }

  /** A token is renewed before it expires. A certificate lasts until the next connection. */
  synchronized void signIn(Config config) {
    JsonNode status = renew();
    String key = Normaliser.text(status, "clientKeyData");
    if (!key.isEmpty()) {
      config.setClientCertData(base64(Normaliser.text(status, "clientCertificateData")));
      config.setClientKeyData(base64(key));
      config.setClientKeyAlgo(Config.getKeyAlgorithm(null, config.getClientKeyData()));
    }
    config.setOauthTokenProvider(key.isEmpty() || !token.isEmpty() ? this::token : () -> "");
  }

  private synchronized String token() {
    if (Instant.now().isAfter(renewAt)) {
      renew();
    }
    return token;
  }

  private JsonNode renew() {
    try {
      JsonNode status = Api.JSON.readTree(run()).path("status");
      if (!status.has("token") && !status.has("clientKeyData")) {
        throw failed("printed neither a token nor a certificate");
      }
      String expiry = Normaliser.text(status, "expirationTimestamp");
      Instant now = Instant.now();
      Instant due =
          expiry.isEmpty() ? now.plus(LIFE_IF_UNSTATED) : Instant.parse(expiry).minus(RENEW_AHEAD);
      renewAt = Collections.max(List.of(due, now.plus(SHORTEST_USE)));
      token = Normaliser.text(status, "token");
      return status;
    } catch (JacksonException | DateTimeParseException e) {
      // The parser's message would quote the credential.
      throw failed("did not print an ExecCredential");
    }
  }

  private String run() {
    Process process;
    try {
      process = command.start();
    } catch (IOException e) {
      String hint = requireNonNullElse(exec.getInstallHint(), "").strip().replaceAll("\\s+", " ");
      throw failed("cannot be started" + (hint.isEmpty() ? "" : " (" + hint + ")"));
    }
    try (Subprocess run = new Subprocess(process, PATIENCE, LONGEST_OUTPUT)) {
      int status = run.exitStatus();
      if (status != 0) {
        String lastLine = Iterables.getLast(run.errors().strip().lines().toList(), "no output");
        throw failed("exited with status %d (%s)".formatted(status, lastLine));
      }
      return new String(run.output(), UTF_8);
    } catch (ExecutionException | TimeoutException e) {
      throw failed("did not answer within %d s".formatted(PATIENCE.toSeconds()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failed("was interrupted");
    }
  }

  private static String base64(String pem) {
    return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
  }

  private Problem failed(String how) {
    return new Problem(
        "The credential plugin \"%s\" %s. Check that kubectl works with this context."
            .formatted(exec.getCommand(), how));
  }
}
