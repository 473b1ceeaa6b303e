package dev.grantline.cli.faults;

import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import java.util.List;

/** A bridge, a topology and a sink, each in a process of its own. */
record RoleProcesses(GrantlineProcess bridge, GrantlineProcess topology, GrantlineProcess sink) {
  static RoleProcesses start(Installation grantline, TestCluster hub) {
    grantline.set("KUBECONFIG", hub.kubeconfig().toString());
    return new RoleProcesses(
        grantline.start("bridge"), grantline.start("topology"), grantline.start("sink"));
  }

  List<GrantlineProcess> all() {
    return List.of(bridge, topology, sink);
  }

  RoleProcesses awaitReady() {
    all().forEach(GrantlineProcess::awaitReady);
    return this;
  }
}
