package dev.grantline.audit.api;

import dev.grantline.audit.query.Sight;
import dev.grantline.audit.signin.SignIn;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A caller, and what it sees.
 *
 * @param user null without sign-in
 */
record Identity(
    @Nullable String user,
    boolean fleet,
    Set<String> clusters,
    Map<String, Set<String>> namespaces) {
  static Identity of(ApiRequest request, Sight sight) {
    return new Identity(
        request.caller().map(SignIn.Caller::name).orElse(null),
        sight.fleet(),
        sight.clusters(),
        sight.namespaces());
  }
}
