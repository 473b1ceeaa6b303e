package dev.grantline.cli.internal.demo;

import dev.grantline.cli.internal.Invocation;
import dev.grantline.cli.internal.ResourceScope;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    footer = "  grantline demo --exit",
    description = "Runs the whole system on this machine, and narrates a revocation.")
public final class DemoCommand implements Callable<Integer> {
  @Mixin private Invocation invocation;

  @Option(names = "--exit", description = "Ends after the story instead of staying up.")
  private boolean exit;

  @Override
  public Integer call() throws InterruptedException, IOException {
    try (ResourceScope resources = new ResourceScope()) {
      new RevocationDemo(invocation.out(), resources).play(!exit);
    }
    return 0;
  }
}
