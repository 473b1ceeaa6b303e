package dev.grantline.cli.harness;

import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Carries out {@link EndToEnd}. JUnit closes what is stored when its context ends. */
final class EndToEndExtension implements ParameterResolver {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return Set.of(Installation.class, TestCluster.class)
        .contains(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    SharedServers servers = stored(context.getRoot(), SharedServers.class, SharedServers::new);
    return parameter.getParameter().getType() == TestCluster.class
        ? stored(context, TestCluster.class, () -> new TestCluster(servers.cluster()))
        : stored(context, Installation.class, () -> new Installation(servers::kafka));
  }

  private static <T> T stored(ExtensionContext context, Class<T> type, Supplier<T> create) {
    return context
        .getStore(ExtensionContext.Namespace.create(context.getUniqueId()))
        .computeIfAbsent(type, absent -> create.get(), type);
  }
}
