package dev.grantline.audit.api.internal;

import io.javalin.http.Context;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the bearer token from a request's Authorization header. */
public final class BearerToken {
  private static final Pattern BEARER = Pattern.compile("(?i:Bearer) +(\\p{Graph}+)");

  private BearerToken() {}

  public static Optional<String> of(Context request) {
    Matcher bearer = BEARER.matcher(String.valueOf(request.header("Authorization")));
    return bearer.matches() ? Optional.of(bearer.group(1)) : Optional.empty();
  }
}
