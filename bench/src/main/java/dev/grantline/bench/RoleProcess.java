package dev.grantline.bench;

import com.google.common.base.Verify;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A process that keeps running, and the address of its probes. */
record RoleProcess(String name, Process process, String http) {
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  void requireAlive() {
    Verify.verify(process.isAlive(), "%s ended; its errors are above", name);
  }

  boolean isReady() throws IOException, InterruptedException {
    requireAlive();
    HttpRequest probe = HttpRequest.newBuilder(URI.create("http://" + http + "/readyz")).build();
    try {
      return CLIENT.send(probe, HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
    } catch (ConnectException notYet) {
      return false;
    }
  }
}
