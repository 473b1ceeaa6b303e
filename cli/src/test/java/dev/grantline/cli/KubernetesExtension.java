package dev.grantline.cli;

import dev.grantline.cli.harness.MissingPrograms;
import dev.grantline.cli.local.KubernetesBinaries;
import java.util.Optional;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Carries out {@link NeedsKubernetes}. */
final class KubernetesExtension implements ExecutionCondition, ParameterResolver {
  private static final Optional<KubernetesBinaries> BINARIES = KubernetesBinaries.find();

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    if (BINARIES.isPresent()) {
      return ConditionEvaluationResult.enabled("etcd and kube-apiserver are present");
    }
    String reason =
        context.getDisplayName() + " needs a Kubernetes API: " + KubernetesBinaries.HOW_TO_GET;
    return ConditionEvaluationResult.disabled(MissingPrograms.announce(reason));
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == KubernetesBinaries.class;
  }

  @Override
  public KubernetesBinaries resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return BINARIES.orElseThrow();
  }
}
