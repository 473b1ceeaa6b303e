package dev.grantline.cli.local;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fabric8.kubernetes.api.model.ConfigBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.UUID;

/** What a local cluster keeps in its directory. Credentials are readable by their owner alone. */
record LocalClusterFiles(Path directory) {
  Path etcdData() {
    return directory.resolve("etcd");
  }

  Path certificates() {
    return directory.resolve("certificates");
  }

  /** The API server signs this itself when it first starts, and appends the authority. */
  Path servingCertificate() {
    return certificates().resolve("apiserver.crt");
  }

  Path tokens() {
    return directory.resolve("tokens.csv");
  }

  Path serviceAccountKey() {
    return directory.resolve("service-accounts.key");
  }

  Path kubeconfig() {
    return directory.resolve("kubeconfig");
  }

  Path output(String server) {
    return directory.resolve(server + ".log");
  }

  void writeCredentials(String contextName, String url) throws IOException {
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory);
    }
    String token = UUID.randomUUID().toString();
    writeSecret(tokens(), token + ",admin,admin,system:masters\n");
    writeSecret(serviceAccountKey(), newPrivateKey());
    writeSecret(kubeconfig(), kubeconfigText(contextName, url, token));
  }

  private String kubeconfigText(String name, String url, String token) {
    ConfigBuilder config = new ConfigBuilder().withApiVersion("v1").withKind("Config");
    var cluster = config.addNewCluster().withName(name).withNewCluster().withServer(url);
    cluster.withCertificateAuthority(servingCertificate().toString()).endCluster().endCluster();
    config.addNewUser().withName(name).withNewUser().withToken(token).endUser().endUser();
    var context = config.addNewContext().withName(name).withNewContext();
    context.withCluster(name).withUser(name).endContext().endContext();
    return new KubernetesSerialization().asYaml(config.withCurrentContext(name).build());
  }

  /** Writes PEM by hand: Java 17 has no encoder, and this module has no Bouncy Castle. */
  private static String newPrivateKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      byte[] key = generator.generateKeyPair().getPrivate().getEncoded();
      return "-----BEGIN PRIVATE KEY-----\n"
          + Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(key)
          + "\n-----END PRIVATE KEY-----\n";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has RSA", e);
    }
  }

  private static void writeSecret(Path file, String text) throws IOException {
    Files.deleteIfExists(file);
    Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    Files.writeString(file, text);
  }
}
