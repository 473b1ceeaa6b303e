package dev.grantline.audit.api;

import java.io.IOException;
import java.util.List;

/**
 * One GET under {@code /api/v1/}.
 *
 * @param parameters any other is rejected
 */
record ApiRoute(String name, List<String> parameters, Handler handler) {
  static final String BASE = "/api/v1/";

  interface Handler {
    void handle(ApiRequest request) throws IOException, InterruptedException;
  }
}
