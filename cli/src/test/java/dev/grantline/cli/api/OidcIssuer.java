package dev.grantline.cli.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.grantline.audit.api.internal.SelfSignedCertificate;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.local.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;

/** An OpenID Connect issuer on loopback, with just what an API server needs to check its tokens. */
final class OidcIssuer implements AutoCloseable {
  private static final String AUDIENCE = "grantline";

  private final SelfSignedCertificate certificate = SelfSignedCertificate.of("EC");
  private final KeyPair keys;
  private final HttpsServer server;

  OidcIssuer() throws IOException, GeneralSecurityException {
    keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(certificate.serverContext()));
    serve(
        "/.well-known/openid-configuration",
        "{issuer: '%1$s', jwks_uri: '%1$s/keys', id_token_signing_alg_values_supported: ['RS256']}"
            .formatted(url()));
    RSAPublicKey key = (RSAPublicKey) keys.getPublic();
    serve(
        "/keys",
        "{keys: [{kty: 'RSA', alg: 'RS256', use: 'sig', n: '%s', e: '%s'}]}"
            .formatted(
                encode(key.getModulus().toByteArray()),
                encode(key.getPublicExponent().toByteArray())));
    server.start();
  }

  String[] apiServerFlags(Installation files) {
    return new String[] {
      "--oidc-issuer-url=" + url(),
      "--oidc-client-id=" + AUDIENCE,
      "--oidc-username-prefix=oidc:",
      "--oidc-ca-file=" + files.file("issuer.crt", certificate.certificate())
    };
  }

  String token(String user, Duration lifetime) throws GeneralSecurityException {
    String claims =
        "{iss: '%s', aud: '%s', sub: '%s', exp: %d}"
            .formatted(url(), AUDIENCE, user, Instant.now().plus(lifetime).getEpochSecond());
    String signed = encode(json("{alg: 'RS256'}")) + "." + encode(json(claims));
    Signature signature = Signature.getInstance("SHA256withRSA");
    signature.initSign(keys.getPrivate());
    signature.update(signed.getBytes(UTF_8));
    return signed + "." + encode(signature.sign());
  }

  private String url() {
    return "https://" + Loopback.HOST + ":" + server.getAddress().getPort();
  }

  private void serve(String path, String document) {
    server.createContext(
        path,
        exchange -> {
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(json(document));
          exchange.close();
        });
  }

  private static byte[] json(String loose) {
    return ObjectDraft.parse(loose).toString().getBytes(UTF_8);
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
