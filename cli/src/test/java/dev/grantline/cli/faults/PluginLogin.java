package dev.grantline.cli.faults;

import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.callback.CallbackHandler;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/** A login plug-in that, like a cloud's, finds the credentials by itself. */
public final class PluginLogin extends PlainLoginModule {
  @Override
  public void initialize(
      Subject subject, CallbackHandler handler, Map<String, ?> shared, Map<String, ?> options) {
    super.initialize(
        subject, handler, shared, Map.of("username", "serve", "password", SecuredBroker.PASSWORD));
  }
}
